import type { Command, Word } from "../../shell/command.ts";
import { withSlashes } from "../../shell/windows/session.ts";
import type { Effect, Program } from "../effect.ts";
import { cmdletPrograms } from "./windows-cmdlets.ts";
import { cmdSearch, deletionsOfListing } from "./windows-listing.ts";

const SWITCH = /^\/(?:[a-z?]{1,5}|-y)(?::\S*)?$/i;

function hasSwitch({ args }: Command, ...names: string[]): boolean {
  return args.some(({ text }) => names.includes(text.toLowerCase()));
}

function operands(command: Command): Word[] {
  return hasSwitch(command, "/?") ? [] : command.args.filter(({ text }) => text !== "" && !SWITCH.test(text));
}

/** Without /s only an empty folder can go. */
function removeDirectory(command: Command): Effect[] {
  if (!hasSwitch(command, "/s")) return [];
  return operands(command).flatMap(
    (target): Effect[] => deletionsOfListing(target, true) ?? [{ kind: "delete", target, recursive: true }],
  );
}

function deleteFiles(command: Command): Effect[] {
  const everyLevel = hasSwitch(command, "/s");
  return operands(command).flatMap((path): Effect[] => {
    if (path.unresolved) return deletionsOfListing(path, false) ?? [{ kind: "delete", target: path, recursive: false }];
    if (path.glob && everyLevel) return [cmdSearch(path, "files", false)];
    if (path.glob)
      return [{ kind: "delete", target: { ...path, text: path.text.replace(/\*\.\*$/, "*") }, recursive: false }];
    // Given a folder, del takes the files in it.
    const inside: Effect = {
      kind: "delete",
      target: { ...path, text: `${path.text}/*`, glob: true },
      recursive: false,
    };
    return everyLevel
      ? [{ kind: "delete", target: path, recursive: true }]
      : [{ kind: "delete", target: path, recursive: false }, inside];
  });
}

function copy(command: Command): Effect[] {
  const [source, target] = operands(command);
  return target ? [{ kind: /^nul:?$/i.test(source?.text ?? "") ? "overwrite" : "write", target }] : [];
}

/** Mirroring deletes whatever the source lacks, which may be everything. /L only lists. */
function robocopy(command: Command): Effect[] {
  const [, target] = command.args;
  const purges = hasSwitch(command, "/mir", "/purge") && !hasSwitch(command, "/l", "/?");
  return target && purges ? [{ kind: "delete", target, recursive: true }] : [];
}

const programs: readonly Program[] = [
  ...cmdletPrograms,
  { names: ["rd"], effects: removeDirectory },
  { names: ["del"], effects: deleteFiles },
  { names: ["copy"], effects: copy },
  { names: ["move"], effects: (command) => operands(command).map((target) => ({ kind: "write", target })) },
  { names: ["robocopy"], effects: robocopy },
];

/** Cmdlets, cmd's built-ins and the file tools that come with Windows. Their targets come out with forward slashes. */
export const windowsPrograms: readonly Program[] = programs.map(({ names, effects }) => ({
  names,
  effects: (command) =>
    effects(command).map((effect) => ("target" in effect ? { ...effect, target: withSlashes(effect.target) } : effect)),
}));
