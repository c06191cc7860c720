// git's trees, read and written in process. The cost follows the number of changed files, not the size of the project.
import { Failure } from "../system/errors.ts";
import type { SnapshotStore } from "./store.ts";

export interface TreeEntry {
  /** `100644`, `100755`, `120000` for a symlink, or `160000` for a submodule that is not checked out. */
  readonly mode: string;
  readonly id: string;
}

export interface FileChange {
  /** Relative to the root, with forward slashes. */
  readonly path: string;
  /** Undefined for a new file. */
  readonly before: TreeEntry | undefined;
  /** Undefined for a deleted file. */
  readonly after: TreeEntry | undefined;
}

export const FOLDER = "40000";
export const SYMLINK = "120000";
export const SUBMODULE = "160000";

/** An object is gone: pruned, or removed by git's garbage collection. */
export class MissingObject extends Failure {}

/** By name, each entry as git stores it. Both are bytes in Latin-1, which keeps any name whole and sorts as git does. */
type Listing = ReadonlyMap<string, string>;
/** Paths, sorted into their folders. */
interface Outline extends Map<string, Outline | TreeEntry | undefined> {}

const NON_ASCII = /[\x80-\uffff]/;
const asBytes = (name: string): string => (NON_ASCII.test(name) ? Buffer.from(name).toString("latin1") : name);
const asText = (name: string): string => (NON_ASCII.test(name) ? Buffer.from(name, "latin1").toString() : name);

function listingOf(store: SnapshotStore, tree: string | undefined): Listing {
  const listing = new Map<string, string>();
  const stored = tree === undefined ? "" : store.get(tree)?.toString("latin1");
  if (stored === undefined) throw new MissingObject(`The object ${tree} is gone.`);
  for (let at = 0; at < stored.length; ) {
    const nameEnd = stored.indexOf("\0", at);
    const end = nameEnd + 1 + (store.hash === "sha1" ? 20 : 32);
    if (nameEnd < 0) throw new MissingObject(`The object ${tree} is damaged.`);
    listing.set(stored.slice(stored.indexOf(" ", at) + 1, nameEnd), stored.slice(at, end));
    at = end;
  }
  return listing;
}

const ID_BYTES = Buffer.alloc(32);

function storedEntry(name: string, mode: string | undefined, id: string): string {
  return `${mode} ${name}\0${ID_BYTES.toString("latin1", 0, ID_BYTES.write(id, "hex"))}`;
}

function entryOf(stored: string): TreeEntry {
  const id = Buffer.from(stored.slice(stored.indexOf("\0") + 1), "latin1").toString("hex");
  return { mode: stored.slice(0, stored.indexOf(" ")), id };
}

const isFolderEntry = (stored: string): boolean => stored.startsWith(`${FOLDER} `);
const folderId = (stored = ""): string | undefined => (isFolderEntry(stored) ? entryOf(stored).id : undefined);
const fileEntry = (stored = ""): TreeEntry | undefined =>
  stored === "" || isFolderEntry(stored) ? undefined : entryOf(stored);

/** The tree of a commit, or a tree itself. */
export function treeOf(store: SnapshotStore, id: string): string {
  return /^tree (\w+)/.exec(store.get(id)?.toString("latin1", 0, 80) ?? "")?.[1] ?? id;
}

/** The files and folders directly in a tree. */
export function entriesOf(store: SnapshotStore, tree: string): [name: string, entry: TreeEntry][] {
  return Array.from(listingOf(store, tree), ([name, stored]) => [asText(name), entryOf(stored)]);
}

function folderIn(top: Outline, prefix: string): Outline {
  let folder = top;
  for (const name of prefix.split("/").slice(0, -1)) {
    if (!(folder.get(name) instanceof Map)) folder.set(name, new Map());
    folder = folder.get(name) as Outline;
  }
  return folder;
}

/** Removals go first, so that a file can take the place of a folder and the other way round. */
function outlineOf(changes: Iterable<readonly [string, TreeEntry | undefined]>): Outline {
  const top: Outline = new Map();
  const all = [...changes];
  let [lastPrefix, folder] = ["", top];
  for (const [path, entry] of [...all.filter(([, entry]) => !entry), ...all.filter(([, entry]) => entry)]) {
    const bytes = asBytes(path);
    const prefix = bytes.slice(0, bytes.lastIndexOf("/") + 1);
    if (prefix !== lastPrefix) [lastPrefix, folder] = [prefix, folderIn(top, prefix)];
    folder.set(bytes.slice(prefix.length), entry);
  }
  return top;
}

/** The files at some paths of a tree. It goes down level by level, so that git is started once for each at most. */
export function filesAt(store: SnapshotStore, tree: string, paths: Iterable<string>): Map<string, TreeEntry> {
  const found = new Map<string, TreeEntry>();
  let level = [{ tree, prefix: "", outline: outlineOf(Array.from(paths, (path) => [path, undefined])) }];
  while (level.length > 0) {
    store.load(level.map((folder) => folder.tree));
    level = level.flatMap(({ tree, prefix, outline }) => {
      const listing = listingOf(store, tree);
      return [...outline].flatMap(([name, inner]) => {
        const [file, folder] = [fileEntry(listing.get(name)), folderId(listing.get(name))];
        if (file && !inner) found.set(asText(prefix + name), file);
        return folder && inner instanceof Map ? { tree: folder, prefix: `${prefix}${name}/`, outline: inner } : [];
      });
    });
  }
  return found;
}

function rewrite(store: SnapshotStore, tree: string | undefined, outline: Outline): string | undefined {
  const listing = new Map(listingOf(store, tree));
  for (const [name, change] of outline) {
    const id = change instanceof Map ? rewrite(store, folderId(listing.get(name)), change) : change?.id;
    const mode = change instanceof Map ? FOLDER : change?.mode;
    if (id) listing.set(name, storedEntry(name, mode, id));
    // A file stays when only what would lie below its name is removed.
    else if (!change || folderId(listing.get(name))) listing.delete(name);
  }
  const sorted = Array.from(listing, ([name, stored]) => [isFolderEntry(stored) ? `${name}/` : name, stored] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, stored]) => stored);
  return sorted.length > 0 ? store.put("tree", Buffer.from(sorted.join(""), "latin1")) : undefined;
}

/** Writes a tree with some paths changed or, where the entry is undefined, removed. */
export function changedTree(
  store: SnapshotStore,
  tree: string | undefined,
  changes: Iterable<readonly [path: string, entry: TreeEntry | undefined]>,
): string {
  return rewrite(store, tree, outlineOf(changes)) ?? store.put("tree", Buffer.alloc(0));
}

/**
 * What differs between each of many trees and one other, by the id of the first. Folders that they share are compared
 * once. A tree of which a part is gone has no answer.
 */
export function changesFromEach(
  store: SnapshotStore,
  trees: readonly string[],
  to: string,
): Map<string, FileChange[] | undefined> {
  interface Comparison {
    readonly from: string | undefined;
    readonly to: string | undefined;
    readonly prefix: string;
    readonly files: FileChange[];
    readonly folders: Comparison[];
    isIncomplete?: boolean;
  }
  const all = new Map<string, Comparison>();
  let level: Comparison[] = [];
  const comparison = (from: string | undefined, to: string | undefined, prefix: string): Comparison => {
    const key = `${from} ${to} ${prefix}`;
    const known = all.get(key) ?? { from, to, prefix, files: [], folders: [] };
    if (!all.has(key)) level.push(known);
    all.set(key, known);
    return known;
  };
  const tops = new Map(trees.map((tree) => [tree, comparison(tree, to, "")]));
  const targets = new Map<string | undefined, Listing>();
  const compare = ({ from, to, prefix, files, folders }: Comparison): void => {
    const [before, after] = [listingOf(store, from), targets.get(to) ?? listingOf(store, to)];
    targets.set(to, after);
    const note = (name: string, was: string | undefined, now: string | undefined): void => {
      const change = { path: asText(prefix + name), before: fileEntry(was), after: fileEntry(now) };
      if (change.before || change.after) files.push(change);
      if (folderId(was) || folderId(now)) folders.push(comparison(folderId(was), folderId(now), `${prefix}${name}/`));
    };
    for (const [name, was] of before) if (was !== after.get(name)) note(name, was, after.get(name));
    for (const [name, now] of after) if (!before.has(name)) note(name, undefined, now);
  };
  while (level.length > 0) {
    const present = level;
    level = [];
    store.load(present.flatMap(({ from, to }) => [from ?? [], to ?? []].flat()));
    for (const each of present) {
      try {
        compare(each);
      } catch (error) {
        if (!(error instanceof MissingObject)) throw error;
        each.isIncomplete = true;
      }
    }
  }
  const isWhole = ({ isIncomplete, folders }: Comparison): boolean => !isIncomplete && folders.every(isWhole);
  const changesOf = ({ files, folders }: Comparison): FileChange[] => files.concat(...folders.map(changesOf));
  return new Map(Array.from(tops, ([tree, top]) => [tree, isWhole(top) ? changesOf(top) : undefined]));
}
