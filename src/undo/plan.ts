import { lstatSync, readdirSync, type Stats } from "node:fs";
import { dirname, resolve } from "node:path";
import { isEnvFile } from "../programs/effect.ts";
import { bytesOf, NOT_COPIED, permissionsOf, readCache, stampOf } from "../snapshots/copies.ts";
import { MIB, statEntry } from "../snapshots/files.ts";
import type { Kept, KeptFile } from "../snapshots/records.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import type { SnapshotStore } from "../snapshots/store.ts";
import {
  changesFromEach,
  entriesOf,
  type FileChange,
  FOLDER,
  MissingObject,
  SUBMODULE,
  SYMLINK,
  type TreeEntry,
} from "../snapshots/trees.ts";
import { isWithin } from "../system/paths.ts";
import { asText, hasHalfTheLines } from "./likeness.ts";

export interface Restore {
  /** From the root, or absolute for a file outside it. */
  readonly path: string;
  readonly id: string;
  /** A `copy` is exact bytes; what is `committed` still needs git's line-end rules. */
  readonly source: "copy" | "committed";
  readonly isLink: boolean;
  readonly executable: boolean;
  /** Known for copies only. */
  readonly permissions?: number;
  readonly missingNow: boolean;
}

interface Unrestorable {
  readonly path: string;
  readonly reason: string;
}

export interface UndoPlan {
  readonly store: SnapshotStore;
  readonly kept: Kept;
  readonly restore: readonly Restore[];
  /** New since the snapshot, and left alone. */
  readonly created: readonly string[];
  readonly unrestorable: readonly Unrestorable[];
  /** git has discarded part of the snapshot's tree, so only its copies are known. */
  readonly incomplete: boolean;
}

export const TOO_LARGE = "it was too large to store";
/** A file that has grown past this is taken to have changed, unread. */
const LARGEST_COMPARED = 512 * MIB;

/** A copy whose file is no longer what it was. Without an id, the snapshot only knew of the file. */
type Difference = Omit<KeptFile, "id"> & { readonly id: string | undefined };

function remembered<T>(known: Map<string, T>, key: string, work: () => T): T {
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as T;
}

/** Compares the snapshots of one store with the present files. It reads each file, and each stored folder, once. */
export class UndoPlanner {
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #ids = new Map<string, string | undefined>();
  readonly #differences = new Map<string, Difference[]>();
  readonly #obstacles = new Map<string, string | undefined>();
  readonly #trees = new Map<string, ReadonlyMap<string, TreeEntry>>();
  readonly #cached: ReadonlyMap<string, string>;

  constructor(
    readonly store: SnapshotStore,
    readonly present: Snapshot,
    /** Absolute files or folders that the user named; none means everything. */
    private readonly named: readonly string[] = [],
    /** Only what lies in this folder counts. */
    private readonly within?: string,
  ) {
    this.#cached = new Map([...readCache(store, "uncommitted"), ...readCache(store, "ignored")]);
  }

  plans(snapshots: readonly Kept[]): UndoPlan[] {
    const trees = snapshots.map(({ snapshot }) => snapshot.tree);
    const changes = changesFromEach(this.store, trees, this.present.tree);
    return snapshots.map((kept) => this.#plan(kept, changes.get(kept.snapshot.tree)));
  }

  plan(kept: Kept): UndoPlan {
    return this.plans([kept])[0] as UndoPlan;
  }

  #plan(kept: Kept, changes: readonly FileChange[] | undefined): UndoPlan {
    const [restore, unrestorable, created]: [Restore[], Unrestorable[], string[]] = [[], [], []];
    const add = (file: Restore): void => {
      const reason = remembered(this.#obstacles, file.path, () => this.#obstacle(file.path));
      if (reason) unrestorable.push({ path: file.path, reason });
      else restore.push(file);
    };
    let incomplete = changes === undefined;
    try {
      const single = new Set(kept.files.map(({ path }) => path));
      const inTrees = [...this.#differing(kept.uncommitted, "", false), ...this.#differing(kept.ignored, "", true)];
      const copies = [
        ...kept.files.filter((file) => this.#differs(file)),
        ...inTrees.filter(({ path }) => !single.has(path)),
      ];
      for (const { path, id, permissions, isLink = false } of copies) {
        const executable = (permissions & 0o100) !== 0;
        if (id) add({ path, id, source: "copy", isLink, executable, permissions, missingNow: !this.#stat(path) });
        else unrestorable.push({ path, reason: TOO_LARGE });
      }
      for (const { path, before } of changes ?? []) {
        if (single.has(path) || before?.mode === SUBMODULE || !this.#isWanted(path)) continue;
        const copyMode = before && this.#modeAt(kept.uncommitted, path);
        if (!before) created.push(path);
        else if (copyMode === NOT_COPIED || kept.skipped?.includes(path))
          unrestorable.push({ path, reason: TOO_LARGE });
        else if (!copyMode) {
          const [isLink, executable] = [before.mode === SYMLINK, before.mode === "100755"];
          add({ path, id: before.id, source: "committed", isLink, executable, missingNow: !this.#stat(path) });
        }
      }
    } catch (error) {
      if (!(error instanceof MissingObject)) throw error;
      incomplete = true;
    }
    restore.sort((a, b) => (a.path < b.path ? -1 : 1));
    return { store: this.store, kept, restore, created: created.sort(), unrestorable, incomplete };
  }

  #entries(tree: string): ReadonlyMap<string, TreeEntry> {
    return remembered(this.#trees, tree, () => new Map(entriesOf(this.store, tree)));
  }

  /** The mode of a file in a tree of copies. */
  #modeAt(tree: string | undefined, path: string): string | undefined {
    const slash = path.indexOf("/");
    const entry = tree === undefined ? undefined : this.#entries(tree).get(slash < 0 ? path : path.slice(0, slash));
    if (entry?.mode === FOLDER) return slash < 0 ? undefined : this.#modeAt(entry.id, path.slice(slash + 1));
    return slash < 0 ? entry?.mode : undefined;
  }

  #absolute(path: string): string {
    return resolve(this.store.root, path);
  }

  #isWanted(path: string): boolean {
    if (this.named.length > 0) return this.named.some((folder) => isWithin(this.#absolute(path), folder));
    return this.within === undefined || isWithin(this.#absolute(path), this.within);
  }

  #stat(path: string): Stats | undefined {
    return remembered(this.#stats, path, () => statEntry(this.#absolute(path)));
  }

  #idOnDisk(path: string, stats: Stats): string | undefined {
    const [stamp, , cached] = this.#cached.get(path)?.split("|") ?? [];
    if (cached && stamp === stampOf(stats)) return cached;
    return remembered(this.#ids, path, () => {
      const bytes = stats.size > LARGEST_COMPARED ? undefined : bytesOf(this.#absolute(path), stats);
      return bytes && this.store.idOf("blob", bytes);
    });
  }

  /** By bytes on disk rather than by tree, which does not see line ends or a file that has since been ignored. */
  #differs({ path, id, permissions, isLink = false, onlyIfGone }: Difference): boolean {
    if (!this.#isWanted(path)) return false;
    const now = this.#stat(path);
    if (!now) return true;
    // A program may well have updated such a file, as it does a database.
    if (id === undefined) return false;
    if (onlyIfGone && now.size > 0 && this.named.length === 0) return this.#isWrittenOver(path, id, now);
    const isSameKind = isLink ? now.isSymbolicLink() : now.isFile() && (permissions & 0o100) === (now.mode & 0o100);
    return !isSameKind || this.#idOnDisk(path, now) !== id;
  }

  /** A setup script that copies a template over `.env` has not updated it. */
  #isWrittenOver(path: string, id: string, now: Stats): boolean {
    if (!isEnvFile(path) || this.#idOnDisk(path, now) === id) return false;
    const [work, text] = [asText(this.store.get(id)), asText(bytesOf(this.#absolute(path), now))];
    return work !== undefined && text !== undefined && !hasHalfTheLines(work, text);
  }

  #differing(tree: string | undefined, prefix: string, onlyIfGone: boolean): Difference[] {
    if (tree === undefined) return [];
    const key = `${tree} ${onlyIfGone} ${prefix}`;
    return remembered(this.#differences, key, () =>
      [...this.#entries(tree)].flatMap(([name, { mode, id }]): Difference[] => {
        if (mode === FOLDER) return this.#differing(id, `${prefix}${name}/`, onlyIfGone);
        // The snapshot's own tree tells whether an uncommitted file without a copy has changed.
        if (mode === NOT_COPIED && !onlyIfGone) return [];
        const file = {
          path: prefix + name,
          id: mode === NOT_COPIED ? undefined : id,
          permissions: permissionsOf({ mode }),
          isLink: mode === SYMLINK,
          onlyIfGone,
        };
        return this.#differs(file) ? [file] : [];
      }),
    );
  }

  /** Something newer that a restored file would have to replace, or a link that it would be written through. */
  #obstacle(path: string): string | undefined {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      if (this.#stat(folder)) return `${folder} is no longer a folder`;
    }
    if (this.#stat(path)) return undefined;
    const isFolder = lstatSync(this.#absolute(path), { throwIfNoEntry: false })?.isDirectory();
    return isFolder && readdirSync(this.#absolute(path)).length > 0 ? "a folder has taken its place" : undefined;
  }
}
