import { constants, copyFileSync, renameSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Config } from "../project/config/config.ts";
import type { RuleContext } from "../project/rule.ts";
import { now, SECOND } from "../system/clock.ts";
import { digest } from "../system/digest.ts";
import { Failure } from "../system/errors.ts";
import { isFolder, makePrivateDirectory, statOf } from "../system/files.ts";
import { gitLayout } from "../system/git-layout.ts";
import { isWithin, realPath } from "../system/paths.ts";
import { redactSecrets } from "../system/secrets.ts";
import { oneLine } from "../system/wording.ts";
import { type Capture, capture, captureFolder } from "./capture.ts";
import { Copier, type Copy, copyEntry } from "./copies.ts";
import { recordedPath, storeEdits } from "./edit-records.ts";
import { noteEntered } from "./entered.ts";
import { findFiles, MIB, tooBigToKeep } from "./files.ts";
import { type Kept, type KeptFile, shortId, writeRecord } from "./records.ts";
import type { Snapshot } from "./shape.ts";
import { currentSnapshot, reportNoSnapshot } from "./snapshot.ts";
import { SnapshotStore } from "./store.ts";
import { changedTree } from "./trees.ts";

export const INDEXES_FOLDER = "indexes";

/** What came of keeping a folder. */
interface Keeping {
  readonly id: string;
  /** Undefined where git failed, and the files were kept as those of a plain folder. */
  readonly snapshot: Snapshot | undefined;
  /** The files and folders of which it has no copy. */
  readonly uncopied: readonly string[];
  readonly hasAllNamed: boolean;
}

function keepUserIndex(store: SnapshotStore): string | undefined {
  const original = join(gitLayout(store.root).gitDirectory, "index");
  const stats = statOf(original);
  if (!stats?.isFile()) return undefined;
  const name = digest(`${stats.ino} ${stats.size} ${stats.mtimeMs}`);
  const copy = join(makePrivateDirectory(join(store.directory, INDEXES_FOLDER)), name);
  if (!statOf(copy)) {
    copyFileSync(original, `${copy}.${process.pid}`, constants.COPYFILE_FICLONE);
    renameSync(`${copy}.${process.pid}`, copy);
  }
  // Pruning goes by the time of last use.
  utimesSync(copy, new Date(), new Date());
  return name;
}

export function keptFile({ path, id, stats }: Copy, onlyIfGone?: true): KeptFile[] {
  const isLink = stats.isSymbolicLink() || undefined;
  return id ? [{ path, id, permissions: stats.mode & 0o777, isLink, onlyIfGone }] : [];
}

/** The files at some absolute paths that a capture has neither a copy nor a commit for. */
function copyNamed(store: SnapshotStore, captured: Capture, paths: readonly string[], config: Config): Copy[] {
  const { root } = store;
  const uncopied = [...captured.unseen, ...captured.copies.filter(({ id }) => !id).map(({ path }) => path)];
  const gaps = captured.snapshot.branch || captured.snapshot.head ? uncopied.map((path) => join(root, path)) : [root];
  const wanted = paths.flatMap((path) =>
    !isWithin(path, root) || gaps.some((gap) => isWithin(path, gap)) ? path : gaps.filter((gap) => isWithin(gap, path)),
  );
  const bytes = config.snapshots.maxIgnoredMiB * MIB;
  const files = findFiles("", [...new Set(wanted)], { inRepositories: true }).files;
  return new Copier(store, { fileBytes: bytes, totalBytes: bytes }).copy(
    files.map(({ path, stats }) => ({ path: recordedPath(root, path), stats })),
  );
}

/** Where git is missing, slow or finds the repository damaged, the files are kept as those of a plain folder. */
function captureAnyhow(
  store: SnapshotStore,
  config: Config,
): { store: SnapshotStore; captured: Capture; isComparable: boolean } {
  try {
    return { store, captured: capture(store, config.snapshots), isComparable: true };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    reportNoSnapshot(error, store.root);
    const afresh = new SnapshotStore(store.root, config.snapshots.budgetSeconds * SECOND);
    return { store: afresh, captured: captureFolder(afresh, config.snapshots), isComparable: false };
  }
}

/** Writes a record of a folder as it stands. `named` are absolute paths to keep besides, and `files` are copied already. */
export function keepFolder(
  first: SnapshotStore,
  cause: string,
  config: Config,
  { named = [], files = [] }: { named?: readonly string[]; files?: readonly KeptFile[] } = {},
): Keeping {
  // Rounded down, a snapshot right after a prompt would seem to be older than the turn.
  const at = Math.ceil(now());
  storeEdits(first);
  const { store, captured, isComparable } = captureAnyhow(first, config);
  const { maxFileMiB, maxIgnoredMiB } = config.snapshots;
  const namedCopies = named.length > 0 ? copyNamed(store, captured, named, config) : [];
  const unseen = findFiles(store.root, maxIgnoredMiB > 0 ? captured.unseen : []);
  const copier = new Copier(store, { fileBytes: maxFileMiB * MIB, totalBytes: maxIgnoredMiB * MIB }, "ignored");
  const ignored = copier.copy(unseen.files);
  copier.remember();
  const treeOf = (copies: readonly Copy[]): string | undefined =>
    copies.length > 0
      ? changedTree(
          store,
          undefined,
          Array.from(copies, (copy) => [copy.path, copyEntry(copy)]),
        )
      : undefined;
  const byName = new Set(named.filter((path) => !isFolder(path)).map((path) => recordedPath(store.root, path)));
  const kept: Kept = {
    v: 2,
    id: shortId(`${at} ${process.pid} ${store.root} ${captured.snapshot.tree}`),
    at,
    cause: oneLine(redactSecrets(oneLine(cause, 1000)), 100),
    snapshot: captured.snapshot,
    uncommitted: treeOf(captured.copies),
    ignored: treeOf(ignored),
    files: [...files, ...namedCopies.flatMap((copy) => keptFile(copy, byName.has(copy.path) ? undefined : true))],
    index: keepUserIndex(store),
  };
  writeRecord(store, kept);
  const uncopied = [...captured.copies, ...ignored].filter(({ id }) => !id).map(({ path }) => path);
  return {
    id: kept.id,
    snapshot: isComparable ? captured.snapshot : undefined,
    uncopied: [...captured.unsearched, ...unseen.unsearched, ...uncopied],
    hasAllNamed: namedCopies.every(({ id }) => id),
  };
}

const keptInCall = new WeakMap<RuleContext, Map<string, Keeping | undefined>>();

/** What this hook call has kept so far, by root. Undefined stands for a failure. */
export function keptBy(context: RuleContext): Map<string, Keeping | undefined> {
  const kept = keptInCall.get(context) ?? new Map();
  keptInCall.set(context, kept);
  return kept;
}

/** Takes a snapshot that `fable undo` can return to. `cause` is what its list shows, such as `before rm -rf src`. */
export function keepSnapshot(
  context: RuleContext,
  cause: string,
  root = context.project.gitRoot ?? context.project.root,
  named: readonly string[] = [],
): Keeping | undefined {
  const { config, project } = context;
  if (named.length === 0 && keptBy(context).has(root)) return keptBy(context).get(root);
  let kept: Keeping | undefined;
  try {
    kept = keepFolder(new SnapshotStore(root, config.snapshots.budgetSeconds * SECOND), cause, config, { named });
    noteEntered(root, context.journal);
  } catch (error) {
    reportNoSnapshot(error, root);
  }
  keptBy(context).set(root, kept);
  if (root === project.gitRoot) currentSnapshot(context, () => kept?.snapshot);
  return kept;
}

/** A snapshot of the project that also holds these files and folders, wherever they are. True if it has them all. */
export function keepPaths(context: RuleContext, cause: string, paths: readonly string[]): boolean {
  const named = paths.map((path) => join(realPath(dirname(path)), basename(path)));
  const fit = tooBigToKeep(named, context.config) === undefined;
  return keepSnapshot(context, cause, undefined, named)?.hasAllNamed === true && fit;
}
