import { join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { type Journal, sessionJournal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { changesBetween } from "../../snapshots/changes.ts";
import { mayHoldLogic, needsCheck } from "../../snapshots/code.ts";
import { statEntry } from "../../snapshots/files.ts";
import { logicChangedBetween } from "../../snapshots/logic.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { turns } from "../../snapshots/turns.ts";
import { folderEntries, statOf } from "../../system/files.ts";
import { git, gitOutput, nulFields } from "../../system/git.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import type { Writes } from "../writes.ts";
import type { Receipt, StoredReceipt } from "./receipt.ts";
import { filesWrittenIn, writesSince } from "./written.ts";

const MOST_ENTRIES = 5000;
const SKIPPED = /^(?:\..*|node_modules|vendor|venv|target|build|dist|out|obj|coverage|__pycache__|Library|AppData)$/;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rs|go|java|kt|scala|cs|fs|rb|php|swift|exs?|dart|[ch](?:pp)?|cc|sh|ps1|lua|pl|sql|s?css)$/;

/** Source files below a folder that were modified after a time. It stands in for git, so it stops at a few thousand entries. */
export function sourceModifiedSince(root: string, time: number): string[] {
  const modified: string[] = [];
  const queue = folderEntries(root);
  for (const path of queue) {
    if (SKIPPED.test(path.slice(path.lastIndexOf("/") + 1))) continue;
    const file = statEntry(join(root, path));
    if (file && SOURCE.test(path) && file.mtimeMs > time) modified.push(path);
    const room = MOST_ENTRIES - queue.length;
    if (file || room <= 0) continue;
    for (const name of folderEntries(join(root, path)).slice(0, room)) queue.push(`${path}/${name}`);
  }
  return modified;
}

/** A working tree as it stands. Its `tree` is absent outside git and past the time budget. */
export interface Present {
  readonly root: string;
  readonly tree: string | undefined;
  readonly config: Config;
}

/**
 * The files that differ between two trees, less the session's scratch files: those that it made, never committed and
 * has since deleted. Undefined when that cannot be told.
 */
export function withoutScratch(root: string, from: string, to: string, session?: Journal): string[] | undefined {
  const changes = changesBetween(root, from, to);
  const deleted = changes?.filter(({ after }) => !after).map(({ path }) => path) ?? [];
  const start = deleted[0] && session?.since(turns, 0).find(({ snapshot }) => snapshot?.root === root)?.snapshot;
  if (!start) return changes?.map(({ path }) => path);
  const added = changesBetween(root, start.tree, from)?.filter(({ before }) => !before);
  const scratch = new Set(added?.map(({ path }) => path)).intersection(new Set(deleted));
  const log = [
    "log",
    "-z",
    "--format=",
    "--name-only",
    "--no-renames",
    start.head ? `${start.head}..HEAD` : "HEAD",
    "--",
  ];
  if (scratch.size > 0) for (const path of nulFields(gitOutput(log, { cwd: root }) ?? "")) scratch.delete(path);
  return changes?.map(({ path }) => path).filter((path) => !scratch.has(path));
}

function fromTimes(root: string, since: number): string[] {
  const writes = sessionsSince(since).flatMap(({ journal }) => writesSince(journal, since));
  return [...filesWrittenIn(root, writes), ...sourceModifiedSince(root, since)];
}

export const UNKNOWN_FILES = "(files unknown)";

/** The code that differs from what a receipt ran on, as paths from the root. None means that it ran on exactly this. */
export function changedSince(receipt: StoredReceipt, { root, tree, config }: Present): string[] {
  const session = receipt.session === undefined ? undefined : sessionJournal(receipt.session);
  const paths =
    receipt.tree && tree
      ? withoutScratch(root, receipt.tree, tree, session)
      : fromTimes(root, receipt.began ?? receipt.at);
  // With both snapshots and no diff, the older one has been pruned: all that is known is that they differ.
  if (!paths) return [UNKNOWN_FILES];
  return [...new Set([...(receipt.changedAfter ?? []), ...paths.filter((path) => needsCheck(path, config))])];
}

/** Of files that have changed since an earlier state, those whose logic has. Without their earlier text, their names decide. */
export function withLogic(
  paths: readonly string[],
  { tree: earlier, changedAfter = [] }: Pick<Receipt, "tree" | "changedAfter">,
  present: Present,
): string[] {
  const read =
    paths.length > 0 && earlier && present.tree && logicChangedBetween(present.root, earlier, present.tree, paths);
  const byName = (path: string): boolean => path === UNKNOWN_FILES || mayHoldLogic(path);
  const logic = new Set(read || []);
  return paths.filter((path) => (read && !changedAfter.includes(path) ? logic.has(path) : byName(path)));
}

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
  const named = pathsIn(root, after).filter((path) => needsCheck(path, config));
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
  // In `git switch main && npm test; git switch -`, the check ran on code of which there is no snapshot.
  if (swapped && touched.length === 0 && before.some(({ checksOut }) => checksOut)) return [UNKNOWN_FILES];
  // A target that the line went on to commit is no longer among the uncommitted files.
  const committed = named.filter((path) => statOf(join(root, path))?.isFile() && isTracked(root, path));
  return [...new Set([...touched.map(({ path }) => path), ...committed])]
    .filter((path) => needsCheck(path, config))
    .slice(0, 20);
}

function isTracked(root: string, path: string): boolean {
  return git(["ls-files", "--error-unmatch", "--", path], { cwd: root }).status === "ok";
}
