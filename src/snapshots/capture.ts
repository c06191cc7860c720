import { copyFileSync, mkdtempSync, rmSync, utimesSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Config } from "../project/config/config.ts";
import { Failure } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { nulFields } from "../system/git.ts";
import { gitLayout, submodulePaths } from "../system/git-layout.ts";
import { homeDirectory, isWithin, realPath, temporaryDirectory } from "../system/paths.ts";
import { Copier, type Copy } from "./copies.ts";
import { findFiles, MIB, MOST_FILES } from "./files.ts";
import type { Snapshot } from "./shape.ts";
import { readStatus } from "./status.ts";
import type { SnapshotStore } from "./store.ts";
import { changedTree, FOLDER, filesAt, SYMLINK, type TreeEntry, treeOf } from "./trees.ts";

export interface Capture {
  readonly snapshot: Snapshot;
  /** The files whose bytes no commit is known to hold. */
  readonly copies: readonly Copy[];
  /** Files and folders that the snapshot does not look into: ignored ones, and other repositories. */
  readonly unseen: readonly string[];
  /** Folders that held too many files. */
  readonly unsearched: readonly string[];
}

type Limits = Pick<Config["snapshots"], "maxFileMiB" | "maxIgnoredMiB" | "maxTotalMiB">;

function treeEntry({ stats, treeId }: Copy, gitMode?: string): TreeEntry {
  const mode = gitMode?.startsWith("100") ? gitMode : stats.mode & 0o100 ? "100755" : "100644";
  return { mode: stats.isSymbolicLink() ? SYMLINK : mode, id: treeId };
}

/** Gives files with CRLF the ids that a commit would, so that committing them changes no snapshot. Only git knows which. */
function takeGitLineEnds(store: SnapshotStore, root: string, copies: ReadonlyMap<string, Copy>): void {
  if (copies.size === 0 || store.access === "read-only") return;
  const scratch = mkdtempSync(join(store.directory, "scratch-"));
  try {
    const [original, index] = [join(gitLayout(root).gitDirectory, "index"), join(scratch, "index")];
    const stats = statOf(original);
    if (stats) copyFileSync(original, index);
    // git needs the original's time to notice a file that changed in the instant it was staged.
    if (stats) utimesSync(index, stats.atime, stats.mtime);
    const options = { cwd: root, env: { GIT_INDEX_FILE: index } };
    const input = [...copies.keys()].map((path) => `${path}\0`).join("");
    store.git(["update-index", "--add", "--replace", "-z", "--stdin"], { ...options, input });
    for (const line of nulFields(store.git(["ls-files", "--stage", "-z"], options).stdout)) {
      const copy = copies.get(line.slice(line.indexOf("\t") + 1));
      if (copy) copy.treeId = line.split(" ")[1] ?? copy.treeId;
    }
  } catch (error) {
    // The bytes as they are will do.
    if (!(error instanceof Failure)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `prefix` is empty, or the path of a submodule and a slash. */
function captureRepository(store: SnapshotStore, copier: Copier, prefix: string, status?: string): Capture {
  const root = resolve(store.root, prefix);
  const { head, branch, files, unseen } = readStatus(store, root, status);
  const committed = head && treeOf(store, head);
  // Fetches the commit's folders while there is still time for git.
  const oneInEachFolder = new Map(files.map(({ path }) => [path.slice(0, path.lastIndexOf("/") + 1), path]));
  if (committed) filesAt(store, committed, oneInEachFolder.values());
  const submodules = submodulePaths(root).flatMap((path) => {
    try {
      return [{ path, inner: captureRepository(store, copier, `${prefix}${path}/`) }];
    } catch (error) {
      if (error instanceof Failure && store.spent < 1) return [];
      throw error;
    }
  });
  const present = files.flatMap(({ path, stats }) => (stats ? [{ path: prefix + path, stats }] : []));
  const copies = new Map(copier.copy(present).map((copy) => [copy.path.slice(prefix.length), copy]));
  takeGitLineEnds(store, root, new Map([...copies].filter(([, copy]) => copy.hasNewCrlf)));
  const changes = files.map(({ path, mode }) => {
    const copy = copies.get(path);
    return [path, copy && treeEntry(copy, mode)] as const;
  });
  // A submodule's files stand in the place of its commit id.
  const grafts = (which: "tree" | "headTree"): (readonly [string, TreeEntry])[] =>
    submodules.map(({ path, inner }) => [path, { mode: FOLDER, id: inner.snapshot[which] }]);
  const asCommitted = [...changes.filter((_, at) => files[at]?.isFiltered), ...grafts("headTree")];
  const tree = changedTree(store, committed, [...changes, ...grafts("tree")]);
  const isPlain = head && prefix === "" && asCommitted.length === 0;
  return {
    snapshot: { root, tree, headTree: isPlain ? head : changedTree(store, committed, asCommitted), head, branch },
    copies: [...copies.values(), ...submodules.flatMap(({ inner }) => inner.copies)],
    unseen: [...unseen.map((path) => prefix + path), ...submodules.flatMap(({ inner }) => inner.unseen)],
    unsearched: [],
  };
}

/** The home, the temp folder and what lies above the home hold everything but a project. */
function isTooWide(folder: string): boolean {
  const isAboveHome = isWithin(realPath(homeDirectory() ?? dirname(folder)), folder);
  return isAboveHome || folder === dirname(folder) || folder === realPath(temporaryDirectory());
}

/** Without git's help: every file that cannot be rebuilt counts as uncommitted. */
export function captureFolder(store: SnapshotStore, { maxFileMiB, maxIgnoredMiB }: Limits): Capture {
  const { root } = store;
  const { files, unsearched } = findFiles(root, isTooWide(root) ? [] : [""], { most: 3 * MOST_FILES });
  const copier = new Copier(store, { fileBytes: maxFileMiB * MIB, totalBytes: maxIgnoredMiB * MIB }, "uncommitted");
  const copies = copier.copy(files);
  copier.remember();
  const tree = changedTree(
    store,
    undefined,
    Array.from(copies, (copy) => [copy.path, treeEntry(copy)]),
  );
  return { snapshot: { root, tree, headTree: changedTree(store, undefined, []) }, copies, unseen: [], unsearched };
}

/** Writes the tracked and unignored files into the store. Throws a `Failure` if git cannot list them. */
export function capture(store: SnapshotStore, limits: Limits, status?: string): Capture {
  if (!store.inGit) return captureFolder(store, limits);
  const bounds = { fileBytes: limits.maxFileMiB * MIB, totalBytes: Math.max(limits.maxTotalMiB / 2, 256) * MIB };
  const copier = new Copier(store, bounds, "uncommitted");
  const captured = captureRepository(store, copier, "", status);
  copier.remember();
  return captured;
}
