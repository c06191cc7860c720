import { join } from "node:path";
import { changesBetween } from "../../snapshots/changes.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { readTail } from "../../system/files.ts";
import { reaches, type Write } from "./written.ts";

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
