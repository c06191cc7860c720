import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../../system/errors.ts";
import { changesIn, type FileChange } from "../changes.ts";
import { statEntry } from "../status.ts";
import type { SnapshotStore } from "../store.ts";
import type { Kept } from "./records.ts";

export interface Restore {
  readonly path: string;
  readonly id: string;
  /** `raw` is exact bytes; `committed` still needs git's line-end rules and filters. */
  readonly kind: "raw" | "committed" | "symlink";
  readonly executable: boolean;
  /** Known for uncommitted files only. */
  readonly permissions?: number;
  readonly missingNow: boolean;
}

export interface UndoPlan {
  readonly kept: Kept;
  readonly restore: readonly Restore[];
  /** New since the snapshot, and left alone. */
  readonly created: readonly string[];
  readonly unrestorable: readonly { readonly path: string; readonly reason: string }[];
  /** git has discarded part of the snapshot's tree, so only its uncommitted files are known. */
  readonly incomplete: boolean;
}

const SYMLINK = "120000";
const SUBMODULE = "160000";

/** Something newer that a restored file would have to replace, or a link that it would be written through. */
function obstacle(root: string, path: string): string | undefined {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (statEntry(join(root, folder))) return `${folder} is no longer a folder`;
  }
  const isFolder = lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory();
  return isFolder && readdirSync(join(root, path)).length > 0 ? "a folder has taken its place" : undefined;
}

/** Compares snapshots with the present files, hashing each of those at most once. */
export class UndoPlanner {
  readonly #idsOnDisk = new Map<string, string>();

  constructor(
    private readonly store: SnapshotStore,
    private readonly presentTree: string,
    /** Files or folders relative to the root; none means everything. */
    private readonly paths: readonly string[] = [],
  ) {}

  plan(kept: Kept): UndoPlan {
    const all = this.#changesSince(kept);
    const changes = (all ?? []).filter(({ path }) => this.#isWanted(path));
    const uncommitted = new Set(kept.files.map(({ path }) => path));
    const skipped = new Set(kept.skipped);
    const candidates = [
      ...kept.files.filter(({ path }) => this.#isWanted(path)).flatMap((file) => this.#rawRestore(file)),
      ...changes
        .filter(({ path }) => !uncommitted.has(path) && !skipped.has(path))
        .flatMap((change) => this.#treeRestore(change)),
    ].sort((a, b) => (a.path < b.path ? -1 : 1));
    const restore: Restore[] = [];
    const unrestorable = changes
      .filter(({ path }) => skipped.has(path))
      .map(({ path }) => ({ path, reason: "it was too large to store" }));
    for (const candidate of candidates) {
      const reason = obstacle(this.store.root, candidate.path);
      if (reason) unrestorable.push({ path: candidate.path, reason });
      else restore.push(candidate);
    }
    const created = changes.filter(({ before }) => !before).map(({ path }) => path);
    return { kept, restore, created, unrestorable, incomplete: all === undefined };
  }

  #isWanted(path: string): boolean {
    return this.paths.length === 0 || this.paths.some((wanted) => wanted === "" || `${path}/`.startsWith(`${wanted}/`));
  }

  #changesSince({ snapshot }: Kept): FileChange[] | undefined {
    try {
      return changesIn(this.store, snapshot.tree, this.presentTree);
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  #idOnDisk(path: string, idLength: number): string {
    const known = this.#idsOnDisk.get(path);
    if (known) return known;
    const bytes = readFileSync(join(this.store.root, path));
    const id = new Bun.CryptoHasher(idLength === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex");
    this.#idsOnDisk.set(path, id);
    return id;
  }

  /** By bytes on disk rather than by tree, which does not see line ends or a file that has since been ignored. */
  #rawRestore({ path, id, permissions }: Kept["files"][number]): Restore[] {
    const now = statEntry(join(this.store.root, path));
    const executable = (permissions & 0o100) !== 0;
    if (now?.isFile() && executable === ((now.mode & 0o100) !== 0) && this.#idOnDisk(path, id.length) === id) return [];
    return [{ path, id, kind: "raw", executable, permissions, missingNow: !now }];
  }

  #treeRestore({ path, before }: FileChange): Restore[] {
    if (!before || before.mode === SUBMODULE) return [];
    const kind = before.mode === SYMLINK ? "symlink" : "committed";
    return [
      {
        path,
        id: before.id,
        kind,
        executable: before.mode === "100755",
        missingNow: !statEntry(join(this.store.root, path)),
      },
    ];
  }
}
