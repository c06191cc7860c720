import { commandLines } from "../checks/receipts/commands.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { linkStatOf } from "../system/files.ts";
import { listOf, object, text } from "../system/shape.ts";

/** In a session's journal: the files, folders and globs that a command removed or reverted by name. */
export const removals = defineStream("removals", object({ paths: listOf(text) }));

/** The paths that the command of this hook call wrote by name. The receipts, which run first, have read them. */
export function namedByCommand(journal: Journal): string[] {
  const { wrote = [], observed = [] } = journal.ownLatest(commandLines) ?? {};
  return wrote.filter((path) => !observed.includes(path));
}

export function recordRemovals(line: string, journal: Journal): void {
  const reverts = /\bgit\b.*\b(?:checkout|restore)\b/.test(line.slice(0, 1000));
  const paths = namedByCommand(journal).filter((path) => reverts || !linkStatOf(path));
  if (paths.length > 0) journal.append(removals, { paths });
}
