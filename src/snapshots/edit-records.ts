// Takes what `edit-copies.ts` has put aside into the newest record.
import { rmSync, type Stats } from "node:fs";
import { join, resolve } from "node:path";
import { folderEntries, readTail, statOf } from "../system/files.ts";
import { isWithin, portableRelative } from "../system/paths.ts";
import { bytesOf, permissionsOf, stampOf } from "./copies.ts";
import { EDITS_FOLDER } from "./edit-copies.ts";
import { type Kept, type KeptFile, shortId, statesOf, storedRecords, writeRecord } from "./records.ts";
import type { SnapshotStore } from "./store.ts";
import { changedTree, filesAt } from "./trees.ts";

interface PutAside {
  readonly name: string;
  readonly path: string;
  readonly before: Stats | undefined;
  readonly after: Stats | undefined;
}

/** As records spell it. */
export function recordedPath(root: string, path: string): string {
  return isWithin(path, root) ? portableRelative(root, path) : path;
}

function putAside({ directory, root }: SnapshotStore): PutAside[] {
  const folder = join(directory, EDITS_FOLDER);
  return folderEntries(folder).flatMap((entry) => {
    const path = entry.endsWith(".path") && readTail(join(folder, entry), 100_000);
    const name = join(folder, entry.slice(0, -".path".length));
    if (!path) return [];
    return {
      name,
      path: recordedPath(root, resolve(root, path)),
      before: statOf(`${name}.before`),
      after: statOf(`${name}.after`),
    };
  });
}

/** For edits in a folder that has no snapshot yet. */
function emptyRecord(store: SnapshotStore, at: number): Kept {
  const tree = changedTree(store, undefined, []);
  const snapshot = { root: store.root, tree, headTree: tree };
  return { v: 2, id: shortId(`${at} ${store.root}`), at, cause: "before the agent's edits", snapshot, files: [] };
}

/** Of some paths, those that a record has no version of, or has only as an ignored file, which it would not roll back. */
function uncovered(store: SnapshotStore, kept: Kept, paths: readonly string[]): Set<string> {
  const lacking = new Set(paths).difference(
    new Set([...kept.files, ...(kept.written?.files ?? [])].map(({ path }) => path)),
  );
  try {
    return lacking.difference(filesAt(store, kept.snapshot.tree, lacking));
  } catch {
    return lacking;
  }
}

/** A command's targets are known only once it has run, so their earlier bytes are those in the snapshot. */
function ignoredCopy(store: SnapshotStore, { ignored }: Kept, path: string): KeptFile[] {
  try {
    const entry = ignored === undefined ? undefined : filesAt(store, ignored, [path]).get(path);
    return entry?.mode.startsWith("100") ? [{ path, id: entry.id, permissions: permissionsOf(entry) }] : [];
  } catch {
    return [];
  }
}

function withEdits(store: SnapshotStore, newest: Kept | undefined, edits: readonly PutAside[]): Kept {
  const times = edits.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()).map(({ ctimeMs }) => ctimeMs);
  const kept = newest ?? emptyRecord(store, Math.floor(Math.min(...times, Date.now())));
  const stored = (edit: PutAside, when: "before" | "after"): KeptFile[] => {
    const stats = edit[when];
    const bytes = stats && bytesOf(`${edit.name}.${when}`, stats);
    return bytes ? [{ path: edit.path, id: store.keep(bytes), permissions: stats.mode & 0o777 }] : [];
  };
  const wanted = uncovered(
    store,
    kept,
    edits.map(({ path }) => path),
  );
  const replaced = edits
    .filter(({ path }) => wanted.has(path))
    .flatMap((edit) => (edit.before ? stored(edit, "before") : ignoredCopy(store, kept, edit.path)));
  const written = [...(kept.written?.files ?? []), ...edits.flatMap((edit) => stored(edit, "after"))];
  const latest = [...new Map(written.map((file) => [file.path, file])).values()];
  const at = Math.ceil(Math.max(kept.at + 1, ...times));
  return { ...kept, files: [...kept.files, ...replaced], written: { at, files: latest } };
}

/** Call it before a new record is written. Two hooks that do so at once write the same. */
export function storeEdits(store: SnapshotStore): void {
  const edits = putAside(store);
  if (edits.length === 0) return;
  writeRecord(store, withEdits(store, storedRecords(store).next().value, edits));
  for (const { name, after } of edits) {
    if (stampOf(statOf(`${name}.after`)) !== stampOf(after)) continue;
    for (const part of ["path", "before", "after"]) rmSync(`${name}.${part}`, { force: true });
  }
}

/** Every state that undo can return to, newest first. It changes no record. */
export function* keptSnapshots(store: SnapshotStore): Generator<Kept> {
  const records = storedRecords(store);
  const [newest, edits]: [Kept | undefined, PutAside[]] = [records.next().value, putAside(store)];
  const first = edits.length > 0 ? withEdits(store, newest, edits) : newest;
  if (first) yield* statesOf(first);
  for (const kept of records) yield* statesOf(kept);
}
