import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, resolve } from "node:path";
import { MINUTE, SECOND } from "../system/clock.ts";
import { statOf } from "../system/files.ts";
import { parseJson } from "../system/shape.ts";
import type { DiskFile } from "./files.ts";
import { type SnapshotStore, writePrivately } from "./store.ts";
import { SYMLINK, type TreeEntry } from "./trees.ts";

/** In a tree of copies, a mode holds all of a file's permissions. This one marks a file that has no copy. */
export const NOT_COPIED = "110000";
/** Copying stops at this share of the time budget, and the next snapshot carries on. */
const COPYING_SHARE = 0.7;
/** Each kind of file gets this long whatever the others took, so that a flood of untracked ones cannot crowd out `.env`. */
const LEAST_TIME_MS = 300;
/** A file among many counts as this much larger for each of them, so that a dump cannot crowd out a lone note. */
const CROWD_BYTES = 1024;

/** Touching each stored object is most of what a snapshot of many files costs, so it is done this seldom. Pruning allows for it. */
export const TOUCH_INTERVAL_MS = 10 * MINUTE;
const MANY_FILES = 1000;
/** Replacing the cache makes some file systems flush it, which costs more than reading this much again. */
const WORTH_CACHING = 128 * 1024;
const COST_OF_A_FILE = 16 * 1024;

export interface Copy extends DiskFile {
  /** Its bytes. Undefined if it is too large or unreadable, or if time ran out. */
  readonly id: string | undefined;
  /** What stands for it in a snapshot's tree: the same, its bytes with git's line ends, or a note of size and time. */
  treeId: string;
  /** It was read just now, and git may want to change its line ends. */
  readonly hasNewCrlf?: boolean;
}

interface CopyLimits {
  readonly fileBytes: number;
  readonly totalBytes: number;
}

/** Changes whenever the file does. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.ino}` : "";
}

/** A second change within the same tick of the file system's clock would leave the stamp as it is. */
function isSettled({ ctimeMs }: Stats, readAt: number): boolean {
  return ctimeMs < readAt - (ctimeMs % SECOND === 0 ? 2 * SECOND : 20);
}

/** A file's bytes or a symlink's target. Undefined if it cannot be read. */
export function bytesOf(path: string, stats: Stats): Buffer | undefined {
  try {
    return stats.isSymbolicLink() ? readlinkSync(path, "buffer") : readFileSync(path);
  } catch {
    return undefined;
  }
}

export function copyEntry({ id, treeId, stats }: Copy): TreeEntry {
  if (id === undefined) return { mode: NOT_COPIED, id: treeId };
  return { mode: stats.isSymbolicLink() ? SYMLINK : (0o100000 | (stats.mode & 0o777)).toString(8), id };
}

export function permissionsOf({ mode }: Pick<TreeEntry, "mode">): number {
  return Number.parseInt(mode, 8) & 0o777;
}

/** One of a store's caches. What is damaged in it reads as absent. */
export function readCache(store: SnapshotStore, name: string): Map<string, string> {
  const path = join(store.directory, `${name}.json`);
  const stats = statOf(path);
  const stored = parseJson((stats && bytesOf(path, stats)?.toString()) ?? "[]");
  const cache = new Map<string, string>();
  // Keys and values in turn: as the keys of an object, many paths take several times as long to parse.
  const list: unknown[] = Array.isArray(stored) ? stored : [];
  for (let at = 0; at < list.length; at += 2) {
    const [key, value] = [list[at], list[at + 1]];
    if (typeof key === "string" && typeof value === "string") cache.set(key, value);
  }
  return cache;
}

export function writeCache(store: SnapshotStore, name: string, entries: Iterable<readonly [string, string]>): void {
  if (store.access === "writable")
    writePrivately(join(store.directory, `${name}.json`), JSON.stringify([...entries].flat()));
}

function smallestFirst(files: readonly DiskFile[]): DiskFile[] {
  const topOf = ({ path }: DiskFile): string => path.slice(0, path.indexOf("/") + 1);
  const folderOf = ({ path }: DiskFile): string => path.slice(0, path.lastIndexOf("/") + 1);
  const [byTop, byFolder] = [Map.groupBy(files, topOf), Map.groupBy(files, folderOf)];
  const crowdOf = (file: DiskFile): number =>
    (byTop.get(topOf(file))?.length ?? 0) + (byFolder.get(folderOf(file))?.length ?? 0);
  return files
    .map((file) => ({ file, cost: file.stats.size + crowdOf(file) * CROWD_BYTES }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ file }) => file);
}

/** Copies files into the store as they are on disk. A cache by size and time spares reading any of them twice. */
export class Copier {
  readonly #began = Date.now();
  readonly #known: ReadonlyMap<string, string>;
  readonly #copies: Copy[] = [];
  readonly #wasTouched: boolean;
  #room: number;

  constructor(
    private readonly store: SnapshotStore,
    private readonly limits: CopyLimits,
    private readonly cache?: "uncommitted" | "ignored",
  ) {
    this.#known = cache ? readCache(store, cache) : new Map();
    this.#room = limits.totalBytes;
    const touchedAt = this.#known.size > MANY_FILES ? statOf(this.#touchMark)?.mtimeMs : undefined;
    this.#wasTouched = touchedAt !== undefined && touchedAt > this.#began - TOUCH_INTERVAL_MS + MINUTE;
  }

  /** No file can make this fail: one that cannot be copied is noted by its size and time. */
  copy(files: readonly DiskFile[]): Copy[] {
    const copies = smallestFirst(files).map((file) => this.#copyOne(file));
    for (const copy of copies) this.#copies.push(copy);
    return copies;
  }

  /** Call it once every `treeId` is final. */
  remember(): void {
    const entries = this.#copies
      .filter(({ stats }) => isSettled(stats, this.#began))
      .map(({ path, stats, treeId, id }) => [path, `${stampOf(stats)}|${treeId}|${id ?? ""}`] as const);
    const isSame = entries.length === this.#known.size && entries.every(([path, all]) => this.#known.get(path) === all);
    const work = this.#copies.reduce((sum, { stats }) => sum + stats.size + COST_OF_A_FILE, 0);
    const isCheap = work < WORTH_CACHING && this.#copies.every(({ id, treeId }) => id === treeId);
    if (this.cache && !isSame && !isCheap) writeCache(this.store, this.cache, entries);
    if (this.#wasTouched || entries.length <= MANY_FILES || this.store.access === "read-only") return;
    writePrivately(this.#touchMark, "");
  }

  get #touchMark(): string {
    return join(this.store.directory, `${this.cache}.touched`);
  }

  #copyOne({ path, stats }: DiskFile): Copy {
    const { store } = this;
    const [stamp, ...ids] = this.#known.get(path)?.split("|") ?? [];
    // A file that has not changed keeps its place in the tree, even if only now there is time to copy it.
    const [knownTreeId, knownId] = stamp === stampOf(stats) ? ids : [];
    const fits = stats.size <= Math.min(this.limits.fileBytes, this.#room);
    if (fits) this.#room -= stats.size;
    const hasTime = store.spent < COPYING_SHARE || Date.now() - this.#began < LEAST_TIME_MS;
    const isStored = fits && knownId && (this.#wasTouched || store.touch(knownId));
    const bytes = fits && hasTime && !isStored ? bytesOf(resolve(store.root, path), stats) : undefined;
    const id = isStored ? knownId : bytes && store.put("blob", bytes);
    if (id && knownTreeId === id) return { path, stats, id, treeId: id };
    if (knownTreeId && (this.#wasTouched || store.touch(knownTreeId))) return { path, stats, id, treeId: knownTreeId };
    const note = Buffer.from(`fable: not stored, ${stats.size} bytes, changed ${stats.mtimeMs}\n`);
    const treeId = knownTreeId ?? id ?? store.idOf("blob", note);
    const isNote = treeId !== id && treeId === store.idOf("blob", note);
    if (isNote && !id && hasTime) store.put("blob", note);
    const hasNewCrlf = !isNote && bytes?.includes("\r\n") && !bytes.includes(0);
    return { path, stats, id, treeId, hasNewCrlf };
  }
}
