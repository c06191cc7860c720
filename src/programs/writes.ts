import { resolve } from "node:path";
import { type Command, type Dialect, texts, UNKNOWN, type Word } from "../shell/command.ts";
import { readOptions } from "../shell/options.ts";
import { isAbsolutePath, isBelow, pathOf } from "../shell/paths.ts";
import { readCommands } from "../shell/read.ts";
import { isFolder } from "../system/files.ts";
import { homeDirectory, realPath } from "../system/paths.ts";
import type { Effect } from "./effect.ts";
import { commonEntriesFor, entriesFor, onlyExplains } from "./index.ts";
import { HERE, type Program, type Write } from "./program.ts";
import { redirectEffects } from "./redirects.ts";

type ShellCall = { readonly text: string; readonly dialect: Dialect };

const NO_FILE = /^(\/dev\/.*|nul|\$null|)$/i;
const LISTS_FILES = /^(find|fd|grep|rg|ls|git (ls-files|grep|diff)) /;

/** What a command is known to write, and whether that is all. */
export function knownWrites(
  command: Command,
  entries: readonly Program[] = commonEntriesFor(command),
): { writes: Write[]; isComplete: boolean } {
  const { program, args } = command;
  const runsNothing = program === "" || onlyExplains(command) || (args.length === 1 && args[0]?.text === "--version");
  const asked = runsNothing ? [] : entries;
  const others = asked.map((entry) => entry.writes?.(command)).filter((answer) => answer !== undefined);
  const own = asked.flatMap((entry) => entry.effects?.(command) ?? []).flatMap(asWrite);
  // `cp a b` also has `b/a` for a target, in case `b` is a folder.
  const distinct = own.filter(
    ({ target }) => !own.slice(0, 1).some((first) => isBelow(target.text, first.target.text)),
  );
  const writes = [...redirectEffects(command).flatMap(asWrite), ...distinct, ...others.flat()];
  return {
    writes: writes.filter(({ target }) => !NO_FILE.test(target.text)),
    isComplete: runsNothing || others.length > 0,
  };
}

function asWrite(effect: Effect): Write[] {
  if (effect.kind === "delete") return [{ target: effect.target, reach: effect.search && "inside" }];
  if (effect.kind === "overwrite") return [{ target: effect.target }];
  if (effect.kind !== "write") return [];
  const { target, content, inserts, replaces } = effect;
  return [
    {
      target,
      content: typeof content === "string" ? content : inserts,
      appends: !replaces,
      isScripted: inserts !== undefined,
    },
  ];
}

/** Names that come from `find` or `grep -l` are unknown, but the folder that they lie in is not. */
function searchedFolder(word: Word): Word {
  const lister = word.text.startsWith(UNKNOWN) ? word.outputOf : undefined;
  if (!lister || !LISTS_FILES.test(`${lister.program} ${lister.args[0]?.text} `)) return word;
  const { operands } = readOptions(lister.args);
  return (lister.program === "find" ? operands[0] : operands.find(({ text }) => isAbsolutePath(text))) ?? HERE;
}

async function localCommands({ text, dialect }: ShellCall, cwd: string): Promise<Command[]> {
  const { commands } = await readCommands(text, dialect, { cwd, home: homeDirectory(), env: process.env });
  return commands.filter(({ place }) => place === "local");
}

/** The paths on this machine that a command line plainly changes. What a script does inside is not seen. */
export async function shellWrites(call: ShellCall, cwd: string): Promise<(Write & { path: string })[]> {
  const found = [];
  for (const command of await localCommands(call, cwd)) {
    for (const write of knownWrites(command, await entriesFor(command)).writes) {
      const word = searchedFolder(write.target);
      const path = word.text.startsWith(UNKNOWN) || word.assumedEmpty ? undefined : pathOf(word, command);
      if (path) found.push({ ...write, path: resolve(path) });
    }
  }
  return found;
}

/** The single files whose changes a command line has git discard by name. */
export async function revertedFiles(call: ShellCall, cwd: string): Promise<string[]> {
  const found = [];
  for (const command of await localCommands(call, cwd)) {
    for (const effect of (await entriesFor(command)).flatMap((entry) => entry.effects?.(command) ?? [])) {
      if (effect.kind !== "discard" || command.cwd === undefined) continue;
      const folder = resolve(command.cwd, ...texts(effect.directory));
      found.push(...effect.pathspecs.map(({ text }) => realPath(resolve(folder, text))));
    }
  }
  return found.filter((path) => !isFolder(path));
}
