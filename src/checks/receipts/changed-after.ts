import { join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { needsCheck } from "../../snapshots/code.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { statOf } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import type { Writes } from "../writes.ts";
import { isScratch } from "./freshness.ts";

interface LineWrites {
  readonly root: string;
  readonly config: Config;
  readonly snapshot: Snapshot | undefined;
  /** When the command line began, in epoch milliseconds. */
  readonly began: number;
  readonly before: readonly Writes[];
  readonly after: readonly Writes[];
  /** The check is a run of some program, which could itself be what rewrites the code. */
  readonly isProgram: boolean;
}

const PROGRAM_OUTPUT = /\.(?:json|jsonl|csv|tsv|html|xml|ya?ml|db|sqlite3?|png|svg|out|dat)$/;

function pathsIn(root: string, writes: readonly Writes[]): string[] {
  const paths = writes.flatMap((each) => each.paths).map((path) => realPath(path));
  return paths.filter((path) => isWithin(path, root)).map((path) => portableRelative(root, path));
}

/** The code that a command line changed after its check had run, as in `npm test && sed -i …`. */
export function changedAfterCheck({ root, config, snapshot, began, before, after, isProgram }: LineWrites): string[] {
  const named = pathsIn(root, after).filter((path) => needsCheck(path, config) && !isScratch(path));
  const swapped = after.some(({ checksOut }) => checksOut);
  // With unnamed writes on both sides of the check, file times cannot tell which side made a change.
  const unambiguous = !before.some(({ unnamed }) => unnamed);
  const unnamed = unambiguous && after.some((writes) => writes.unnamed);
  if (named.length === 0 && !swapped && !unnamed && !(isProgram && unambiguous)) return [];
  const uncommitted = snapshot && changesBetween(root, snapshot.headTree, snapshot.tree);
  if (!uncommitted) return named;
  const earlier = pathsIn(root, before);
  const justWritten = (path: string): boolean => (statOf(join(root, path))?.ctimeMs ?? 0) >= began;
  const touched = uncommitted.filter(({ path, before: was }) => {
    if (named.some((target) => isWithin(path, target) || new Bun.Glob(target).match(path))) return true;
    if (!justWritten(path) || (earlier.includes(path) && !swapped)) return false;
    return swapped || unnamed || (isProgram && unambiguous && was !== undefined && !PROGRAM_OUTPUT.test(path));
  });
  // A target that the line went on to commit is no longer among the uncommitted files.
  const committed = named.filter((path) => statOf(join(root, path))?.isFile() && isTracked(root, path));
  return [...new Set([...touched.map(({ path }) => path), ...committed])]
    .filter((path) => needsCheck(path, config))
    .slice(0, 20);
}

function isTracked(root: string, path: string): boolean {
  return git(["ls-files", "--error-unmatch", "--", path], { cwd: root }).status === "ok";
}
