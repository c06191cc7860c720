import { join } from "node:path";
import { reaches, type Write } from "../evidence/receipts/written.ts";
import { changesBetween } from "../evidence/snapshots/changes.ts";
import type { Snapshot } from "../evidence/snapshots/shape.ts";
import { readTail } from "../system/files.ts";
import { type FilePatch, patchesBetween } from "./patch.ts";

/** The code at some earlier moment. */
export interface Earlier {
  readonly tree: string | undefined;
  readonly at: number;
}

const BUILD_FOLDER = /(?:^|\/)(?:dist|_?build|target|out|obj|\.next|[^/]+\.egg-info)\//;
const DATA_FILE = /\.(?:csv|tsv|jsonl?|xml|html|svg|out|dat|prof|lcov|info)$/;
/** Words and operators. Formatters move the spaces between them, and add or drop quotes, brackets and separators. */
const TOKEN = /[\p{L}\p{N}_]+|[^\s,;'"()]/gu;
const SNIFFED_BYTES = 1024;
const MOST_SNIFFED = 200;

function changesOnlyLayout({ lines }: FilePatch): boolean {
  const tokens = (side: RegExp): string =>
    lines.flatMap((line) => (side.test(line) ? (line.slice(1).match(TOKEN) ?? []) : [])).join(" ");
  return tokens(/^[ -]/) === tokens(/^[ +]/);
}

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

/** The changed paths, less a tool's output and a formatter's work. A file that the agent wrote by name is neither. */
export function withoutSideEffects(
  paths: readonly string[],
  earlier: Earlier,
  snapshot: Snapshot,
  writes: readonly Write[],
): string[] {
  const { root, tree } = snapshot;
  const unnamed = (among: readonly string[], since: number): string[] => {
    const recent = writes.filter(({ at, observed }) => at >= since && !observed);
    const named = new Set(recent.map(({ path }) => path));
    const globs = recent.filter(({ path }) => path.includes("*"));
    return among.filter(
      (path) => !named.has(join(root, path)) && !globs.some((glob) => reaches(glob, join(root, path))),
    );
  };
  const output = new Set(outputAmong(unnamed(paths, 0), snapshot));
  const rest = paths.filter((path) => !output.has(path));
  const patches = earlier.tree ? patchesBetween(root, earlier.tree, tree, unnamed(rest, earlier.at)) : [];
  const formatted = new Set(patches.filter(changesOnlyLayout).map(({ path }) => path));
  return rest.filter((path) => !formatted.has(path));
}
