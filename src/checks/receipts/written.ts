import type { Journal } from "../../project/state/journal.ts";
import { edits } from "../../snapshots/edits.ts";
import { statOf } from "../../system/files.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { commandLines } from "./commands.ts";

export interface Write {
  /** Absolute. From a command it may be a folder or a glob. */
  readonly path: string;
  readonly at: number;
  readonly agent?: string;
  readonly byEditTool: boolean;
  /** The command did not name the file, as a formatter or a build does not. */
  readonly observed?: boolean;
}

/** What a session is known to have written since a time, through edit tools and through commands that name a target. */
export function writesSince(journal: Journal, time: number): Write[] {
  const byTools = journal.since(edits, time).map(({ path, at, agent }) => ({ path, at, agent, byEditTool: true }));
  const byCommands = journal
    .since(commandLines, time)
    .flatMap(({ wrote, observed, at, agent }) =>
      wrote.map((path) => ({ path, at, agent, byEditTool: false, observed: observed?.includes(path) })),
    );
  return [...byTools, ...byCommands];
}

/** Whether a write could have changed this absolute path. */
export function reaches(write: Pick<Write, "path">, path: string): boolean {
  const forward = (each: string): string => each.replaceAll("\\", "/");
  return (
    isWithin(path, write.path) || (write.path.includes("*") && new Bun.Glob(forward(write.path)).match(forward(path)))
  );
}

/** With no snapshot to say what changed, the writes do. A folder that a command named, such as `build`, is left out. */
export function filesWrittenIn(root: string, writes: readonly Write[]): string[] {
  return writes
    .filter(
      ({ path, byEditTool }) =>
        isWithin(path, root) && (byEditTool || /[^/\\]\.\w+$/.test(path) || statOf(path)?.isFile()),
    )
    .map(({ path }) => portableRelative(root, path));
}
