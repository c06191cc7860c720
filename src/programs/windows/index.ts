import type { Command, Word } from "../../shell/command.ts";
import { withSlashes } from "../../shell/windows/session.ts";
import { deletions, departures, type Effect, writes } from "../effect.ts";
import type { Program } from "../program.ts";
import { cmdletPrograms } from "./cmdlets.ts";
import { cmdSearch, deletionsOf } from "./listing.ts";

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
  return operands(command).flatMap((target) => deletionsOf(target, true));
}

function deleteFiles(command: Command): Effect[] {
  const everyLevel = hasSwitch(command, "/s");
  return operands(command).flatMap((path) => {
    if (path.unresolved) return deletionsOf(path, false);
    if (everyLevel) return path.glob ? [cmdSearch(path, "files", false)] : deletions([path], true);
    if (path.glob) return deletions([{ ...path, text: path.text.replace(/\*\.\*$/, "*") }], false);
    // Given a folder, del takes the files in it.
    return deletions([path, { ...path, text: `${path.text}/*`, glob: true }], false);
  });
}

function copy(command: Command): Effect[] {
  const [source, target] = operands(command);
  return target ? [{ kind: /^nul:?$/i.test(source?.text ?? "") ? "overwrite" : "write", target }] : [];
}

function move(command: Command): Effect[] {
  const paths = operands(command);
  return [...departures(paths.slice(0, 1)), ...writes("write", paths.slice(1))];
}

/** Mirroring deletes whatever the source lacks, which may be everything. /L only lists. */
function robocopy(command: Command): Effect[] {
  const [, target] = command.args;
  const purges = hasSwitch(command, "/mir", "/purge") && !hasSwitch(command, "/l", "/?");
  return target && purges ? deletions([target], true) : [];
}

const builtIns: readonly Program[] = [
  ...cmdletPrograms,
  { names: "rd", effects: removeDirectory },
  { names: "del", effects: deleteFiles },
  { names: "copy", effects: copy },
  { names: "move ren", effects: move },
  { names: "robocopy", effects: robocopy },
];

/** Cmdlets, cmd's built-ins and the file tools that come with Windows. Their targets come out with forward slashes. */
export const programs: readonly Program[] = builtIns.map(({ names, effects }) => ({
  names,
  effects: (command) =>
    (effects?.(command) ?? []).map((effect) =>
      "target" in effect ? { ...effect, target: withSlashes(effect.target) } : effect,
    ),
}));
