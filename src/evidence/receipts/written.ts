import type { Journal } from "../../project/journal.ts";
import { edits } from "../edits.ts";
import { commandLines } from "./commands.ts";

export interface Write {
  /** Absolute. From a command it may be a folder or a glob. */
  readonly path: string;
  readonly at: number;
  readonly agent?: string;
  readonly byEditTool: boolean;
}

/** What a session is known to have written since a time, through edit tools and through commands that name a target. */
export function writesSince(journal: Journal, time: number): Write[] {
  const byTools = journal.since(edits, time).map(({ path, at, agent }) => ({ path, at, agent, byEditTool: true }));
  const byCommands = journal
    .since(commandLines, time)
    .flatMap(({ wrote, at, agent }) => wrote.map((path) => ({ path, at, agent, byEditTool: false })));
  return [...byTools, ...byCommands];
}
