import { copyFileSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../system/files.ts";
import { gitLayout, submodulePaths } from "../system/git-layout.ts";
import { type DirtyFile, isReadable, readStatus } from "./status.ts";
import type { SnapshotStore } from "./store.ts";

export interface Capture {
  readonly tree: string;
  readonly headTree: string;
  readonly head: string | undefined;
  readonly branch: string | undefined;
  /** Uncommitted files whose content the tree holds. */
  readonly dirty: readonly DirtyFile[];
  /** Uncommitted files that are oversized or unreadable. The tree holds their size and time instead. */
  readonly skipped: readonly string[];
}

/** An index of fable's own, for one repository or submodule. */
class PrivateIndex {
  constructor(
    private readonly store: SnapshotStore,
    private readonly root: string,
    readonly path: string,
  ) {}

  git(args: readonly string[], records?: readonly string[]): string {
    const input = records?.map((record) => `${record}\0`).join("");
    return this.store.git(args, { cwd: this.root, env: { GIT_INDEX_FILE: this.path }, input }).stdout.trim();
  }

  /** The copy keeps the original's time, which git needs to notice a file changed in the instant it was staged. */
  startFromUserIndex(): void {
    const original = join(gitLayout(this.root).gitDirectory, "index");
    const stats = statOf(original);
    if (!stats) return;
    copyFileSync(original, this.path);
    utimesSync(this.path, stats.atime, stats.mtime);
  }

  /** Writes the tree, with each submodule's files in the place of its commit id. */
  writeTree(submodules: readonly (readonly [path: string, tree: string])[]): string {
    for (const [path, tree] of submodules) {
      this.git(["update-index", "--force-remove", "--", path]);
      this.git(["read-tree", `--prefix=${path}/`, tree]);
    }
    return this.git(["write-tree", "--missing-ok"]);
  }
}

function stage(
  store: SnapshotStore,
  index: PrivateIndex,
  files: readonly DirtyFile[],
  skipped: readonly DirtyFile[],
): void {
  const paths = (wanted: readonly DirtyFile[]): string[] => wanted.map(({ path }) => path);
  const gone = files.filter(({ stats }) => !stats);
  const present = files.filter((file) => file.stats && !skipped.includes(file));
  // `--remove` alone refuses a path whose folder has become a symlink; otherwise one call can do both.
  const forced = present.some(({ stats }) => stats?.isSymbolicLink()) ? gone.splice(0) : [];
  if (forced.length > 0) index.git(["update-index", "--force-remove", "-z", "--stdin"], paths(forced));
  const updated = paths([...gone, ...present]);
  if (updated.length > 0) index.git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], updated);
  if (skipped.length === 0) return;
  const standIns = skipped.map(({ stats }, position) => {
    writeFileSync(`${index.path}.${position}`, `fable: not stored, ${stats?.size} bytes, changed ${stats?.mtimeMs}\n`);
    return `${index.path}.${position}`;
  });
  const entries = store.storeRaw(standIns).map((id, position) => `100644 ${id}\t${skipped[position]?.path}`);
  index.git(["update-index", "-z", "--index-info"], entries);
}

function captureRepository(store: SnapshotStore, root: string, largestFile: number): Capture {
  const { head, branch, dirty } = readStatus(store, root);
  const submodules = submodulePaths(root).map(
    (path) => [path, captureRepository(store, join(root, path), largestFile)] as const,
  );
  const scratch = mkdtempSync(join(store.directory, "scratch-"));
  try {
    const unfit = ({ path, stats }: DirtyFile): boolean =>
      stats?.isFile() === true && (stats.size > largestFile || !isReadable(join(root, path)));
    const unstaged = dirty.filter(({ staged }) => !staged);
    const skipped = unstaged.filter(unfit);
    const working = new PrivateIndex(store, root, join(scratch, "working"));
    const committed = new PrivateIndex(store, root, join(scratch, "committed"));
    let tree: string;
    if (head && dirty.length === 0 && submodules.length === 0) tree = committed.git(["rev-parse", `${head}^{tree}`]);
    else {
      working.startFromUserIndex();
      stage(store, working, unstaged, skipped);
      tree = working.writeTree(submodules.map(([path, inner]) => [path, inner.tree]));
    }
    if (head && submodules.length > 0) committed.git(["read-tree", head]);
    const headTree =
      head && submodules.length === 0
        ? head
        : committed.writeTree(submodules.map(([path, inner]) => [path, inner.headTree]));
    return {
      tree,
      headTree,
      head,
      branch,
      dirty: [
        ...dirty.filter((file) => !unfit(file)),
        ...submodules.flatMap(([path, inner]) =>
          inner.dirty.map((file) => ({ ...file, path: `${path}/${file.path}` })),
        ),
      ],
      skipped: [
        ...skipped.map(({ path }) => path),
        ...submodules.flatMap(([path, inner]) => inner.skipped.map((file) => `${path}/${file}`)),
      ],
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Writes the working tree (tracked and unignored files) into the store. Throws a `Failure` if it cannot. */
export function capture(store: SnapshotStore, maxFileMiB: number): Capture {
  return captureRepository(store, store.root, maxFileMiB * 1024 * 1024);
}
