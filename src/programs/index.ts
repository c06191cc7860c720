import type { Command } from "../shell/command.ts";
import { INTERPRETER } from "../shell/inline/code.ts";
import { archivePrograms } from "./archives.ts";
import { downloadEffects } from "./downloads.ts";
import type { Effect, Program } from "./effect.ts";
import { fd } from "./fd.ts";
import { filePrograms } from "./files.ts";
import { find } from "./find.ts";
import { gitPrograms } from "./git/index.ts";
import { forksWithoutEnd, oneLiners } from "./one-liners.ts";
import { ownSettings } from "./own-settings.ts";
import { redirectEffects } from "./redirects.ts";
import { rsync } from "./rsync.ts";

const PROGRAMS: readonly Program[] = [
  ...filePrograms,
  ...archivePrograms,
  find,
  fd,
  rsync,
  ...gitPrograms,
  oneLiners,
  ownSettings,
];

const FORK_BOMB: Effect = {
  kind: "harm",
  area: "machine",
  catastrophe: true,
  what: "start copies of itself until the machine stops",
  instead: "Give the recursion an end, and do not run it in the background.",
};

export async function effectsOf(command: Command): Promise<Effect[]> {
  if (command.forksItself || forksWithoutEnd(command)) return [FORK_BOMB];
  const onlyExplains = command.args.slice(0, 2).some(({ text }) => text === "--help");
  const entries = onlyExplains ? [] : await entriesFor(command);
  return [
    ...entries.flatMap((entry) => entry.effects(command)),
    ...downloadEffects(command),
    ...redirectEffects(command),
  ];
}

export async function entriesFor({ program, dialect }: Pick<Command, "program" | "dialect">): Promise<Program[]> {
  const isNamed = ({ names }: Program): boolean =>
    names instanceof RegExp ? names.test(program) : names.includes(program);
  // In PowerShell and cmd, a built-in wins over a Unix program of the same name.
  const builtIn =
    dialect === "bash" && program !== "robocopy"
      ? []
      : (await import("./windows/index.ts")).windowsPrograms.filter(isNamed);
  const local = builtIn.length > 0 ? builtIn : PROGRAMS.filter(isNamed);
  if (local.length > 0 && !INTERPRETER.test(program)) return local;
  return [...local, ...(await import("./external/index.ts")).outwardPrograms.filter(isNamed)];
}
