import { commandLines } from "../checks/receipts/commands.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { holdsAny } from "../system/characters.ts";
import { listOf, object, optional, text } from "../system/shape.ts";

/** In a session's journal: the files, folders and globs that a command removed by name, and the files that it reverted. */
export const removals = defineStream("removals", object({ paths: listOf(text), reverted: optional(listOf(text)) }));

/** The paths that the command of this hook call wrote by name. The receipts, which run first, have read them. */
export function namedByCommand(journal: Journal): string[] {
  const { wrote = [], observed = [] } = journal.ownLatest(commandLines) ?? {};
  return wrote.filter((path) => !observed.includes(path));
}

export function mayRevert(line: string): boolean {
  return line.includes("git ") && holdsAny(line, " checkout ", " restore ");
}
