import type { Command } from "../shell/command.ts";
import { texts } from "../shell/command.ts";
import { INTERPRETERS, isNamed } from "../shell/program-names.ts";
import { archivePrograms } from "./archives.ts";
import { downloadEffects } from "./downloads.ts";
import { editorPrograms } from "./editors.ts";
import type { Effect } from "./effect.ts";
import { fd } from "./fd.ts";
import { filePrograms } from "./files.ts";
import { find } from "./find.ts";
import { gitPrograms } from "./git/index.ts";
import { NAMES_IN_TABLE } from "./names.generated.ts";
import { forksWithoutEnd, oneLiners } from "./one-liners.ts";
import { ownSettings } from "./own-settings.ts";
import type { Program } from "./program.ts";
import { readerPrograms, removalOfStore } from "./quick.ts";
import { redirectEffects } from "./redirects.ts";
import { rsync } from "./rsync.ts";

/** The programs that ordinary work runs, and all that change files here. */
export const COMMON_PROGRAMS: readonly Program[] = [
  ...readerPrograms,
  ...filePrograms,
  ...editorPrograms,
  ...archivePrograms,
  ...gitPrograms,
  find,
  fd,
  rsync,
  oneLiners,
  ownSettings,
];

/** Each is loaded only for a line that runs one of its programs. After adding a name, run `bun run docs`. */
export const TABLES = {
  windows: () => import("./windows/index.ts"),
  cloud: () => import("./external/cloud.ts"),
  containers: () => import("./external/containers.ts"),
  databases: () => import("./external/databases.ts"),
  disks: () => import("./external/disks.ts"),
  infrastructure: () => import("./external/infrastructure.ts"),
  machine: () => import("./external/machine.ts"),
  migrations: () => import("./external/migrations.ts"),
  permissions: () => import("./external/permissions.ts"),
  syncs: () => import("./external/syncs.ts"),
};

const FORK_BOMB: Effect = {
  kind: "harm",
  area: "machine",
  catastrophe: true,
  what: "start copies of itself until the machine stops",
  instead: "Give the recursion an end, and do not run it in the background.",
};

export function commonEntriesFor({ program }: Pick<Command, "program">): Program[] {
  return COMMON_PROGRAMS.filter(({ names }) => isNamed(program, names));
}

export async function entriesFor(command: Pick<Command, "program" | "dialect">): Promise<Program[]> {
  const { program, dialect } = command;
  const entries = commonEntriesFor(command);
  for (const table of Object.keys(TABLES) as (keyof typeof TABLES)[]) {
    // Git Bash can run robocopy, but no built-in of cmd or PowerShell.
    const isInReach = table !== "windows" || dialect !== "bash" || program === "robocopy";
    if (!isInReach || !isNamed(program, NAMES_IN_TABLE[table])) continue;
    entries.push(...(await TABLES[table]()).programs.filter(({ names }) => isNamed(program, names)));
  }
  return entries;
}

export function onlyExplains({ args }: Command): boolean {
  return args.slice(0, 2).some(({ text }) => text === "--help");
}

/** A program that is called by its path, or through an interpreter, is most likely the one being written. */
async function effectsOfUnknown(command: Command): Promise<Effect[]> {
  const { program, invoked, args, wrappers } = command;
  const isOwnCode = invoked !== program || [program, ...wrappers].some((name) => isNamed(name, INTERPRETERS));
  const removal = !isOwnCode && removalOfStore(texts(args));
  if (!removal || (await import("./external/actions.ts")).isRehearsal(command)) return [];
  const what = `destroy stored data, going by the words \`${program} ${removal}\``;
  return [{ kind: "harm", area: "infrastructure", what, instead: "List or describe it, and let the user delete it." }];
}

/** What the guard has to judge of a command. */
export async function effectsOf(command: Command): Promise<Effect[]> {
  if (command.forksItself || forksWithoutEnd(command)) return [FORK_BOMB];
  const entries = onlyExplains(command) ? [] : await entriesFor(command);
  const fallback = entries.length === 0 ? await effectsOfUnknown(command) : [];
  return [
    ...entries.flatMap((entry) => entry.effects?.(command) ?? []),
    ...fallback,
    ...downloadEffects(command),
    ...redirectEffects(command),
  ];
}
