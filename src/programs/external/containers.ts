import { type Command, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import type { Effect } from "../effect.ts";
import type { Program } from "../program.ts";
import { isRehearsal, programsFor } from "./actions.ts";

const ENGINES = "docker podman nerdctl";
const VALUED = "-H --host -c --context -l --log-level --config";
const COMPOSE_VALUED = `${VALUED} -f --file -p --project-name --profile --env-file --project-directory --progress --ansi`;
const REMOVES_VOLUMES = /(?:^| )(?:-vt?|--volumes(?:=true)?)(?: |$)/;
const LOSES_VOLUMES = {
  area: "infrastructure",
  instead: "Leave the volumes in place, or leave this to the user.",
} as const;
const VOLUMES = "delete container volumes with the data in them";

function isEveryContainer({ outputOf }: Word): boolean {
  const words = texts(outputOf?.args ?? []);
  return (
    words.some((word) => word === "ps" || word === "ls") && !words.some((word) => /^(-f|--filter|compose)/.test(word))
  );
}

/** Volumes and containers that are made or removed by name. */
function byName(command: Command): Effect[] {
  const global = readOptions(command.args, { valued: VALUED, stopAtOperand: true });
  const options = readOptions(global.operands, { valued: "--name -d --driver -o --opt --label" });
  const words = options.operands.slice(options.operands[0]?.text === "container" ? 1 : 0);
  const [first, second] = texts(words);
  const server = texts(global.values("-H", "--host", "-c", "--context")).join() || command.place;
  const thing = (kind: string, { text }: Word): string => `the ${server} ${kind} ${text}`;
  if (isRehearsal(command)) return [];
  if (first === "volume" && second === "create")
    return [...words.slice(2), ...options.values("--name")].map((name) => ({
      kind: "make",
      thing: thing("volume", name),
    }));
  if (first === "volume" && (second === "rm" || second === "remove")) {
    return words.slice(2).map((name) => {
      const what = name.unresolved ? VOLUMES : `delete the volume ${name.text} with the data in it`;
      return { kind: "harm", ...LOSES_VOLUMES, what, sparedBy: [thing("volume", name)] };
    });
  }
  if (texts(global.operands).includes("run"))
    return readOptions(global.operands, { valued: "--name" })
      .values("--name")
      .map((name) => ({ kind: "make", thing: thing("container", name) }));
  if (first !== "rm") return [];
  if (words.some(isEveryContainer)) {
    const what = "delete every container on this machine, with the data inside them";
    return [{ kind: "harm", area: "infrastructure", what, instead: "Name the containers that you started." }];
  }
  const names = options.has("-v", "--volumes") ? words.slice(1) : [];
  return names.map((name) => ({ kind: "harm", ...LOSES_VOLUMES, what: VOLUMES, sparedBy: [thing("container", name)] }));
}

export const programs: readonly Program[] = [
  { names: ENGINES, effects: byName },
  ...programsFor(LOSES_VOLUMES, [
    {
      names: ENGINES,
      valued: COMPOSE_VALUED,
      actions: [
        { verb: /^(?:volume prune|system reset)\b/, what: VOLUMES },
        { verb: /^(?:system prune|compose down)\b/, given: REMOVES_VOLUMES, what: VOLUMES },
      ],
    },
    {
      names: "docker-compose podman-compose",
      valued: COMPOSE_VALUED,
      actions: [{ verb: /^down\b/, given: REMOVES_VOLUMES, what: VOLUMES }],
    },
  ]),
];
