import { join } from "node:path";
import type { Journal } from "../../project/state/journal.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { edits } from "../../snapshots/edits.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { CLOCK_TICK_MS } from "../../system/clock.ts";
import { readTail, statOf } from "../../system/files.ts";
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

const MOST_READ = 50;

/** For the tool call that ended at a time: a moment after every earlier write, and before the file time of its own. */
export function callStart(journal: Journal, ended: number): number {
  let start: number | undefined;
  let read = 0;
  for (const { at, event } of journal.newestFirst(hookCalls)) {
    if (at > ended) continue;
    if (++read > MOST_READ) break;
    if (start !== undefined) return Math.max(start - CLOCK_TICK_MS, at);
    if (event === "PreToolUse" || event === "UserPromptSubmit") start = at;
  }
  return (start ?? ended) - CLOCK_TICK_MS;
}

const BUILD_FOLDER = /(?:^|\/)(?:dist|_?build|target|out|obj|\.next|[^/]+\.egg-info)\//;
const DATA_FILE = /\.(?:csv|tsv|jsonl?|xml|html|svg|out|dat|prof|lcov|info)$/;
const SNIFFED_BYTES = 1024;
const MOST_SNIFFED = 200;

/** What a build or a program left behind: files outside the last commit that are data, binary or in a build folder. */
function outputAmong(paths: readonly string[], { root, tree, headTree }: Snapshot): string[] {
  if (paths.length === 0) return [];
  const uncommitted = changesBetween(root, headTree, tree) ?? [];
  const added = new Set(uncommitted.filter(({ before }) => before === undefined).map(({ path }) => path));
  const isBinary = (path: string): boolean => readTail(join(root, path), SNIFFED_BYTES)?.includes("\0") ?? false;
  return paths.filter(
    (path, at) =>
      // Some projects commit their bundle.
      /(?:^|\/)dist\//.test(path) ||
      (added.has(path) && (BUILD_FOLDER.test(path) || DATA_FILE.test(path) || (at < MOST_SNIFFED && isBinary(path)))),
  );
}

/** The changed paths, less a tool's output. A file that the agent wrote by name is never that. */
export function withoutSideEffects(paths: readonly string[], snapshot: Snapshot, writes: readonly Write[]): string[] {
  const spelled = writes.filter(({ observed }) => !observed);
  const named = new Set(spelled.map(({ path }) => path));
  const globs = spelled.filter(({ path }) => path.includes("*"));
  const isNamed = (path: string): boolean => named.has(path) || globs.some((glob) => reaches(glob, path));
  const output = new Set(
    outputAmong(
      paths.filter((path) => !isNamed(join(snapshot.root, path))),
      snapshot,
    ),
  );
  return paths.filter((path) => !output.has(path));
}
