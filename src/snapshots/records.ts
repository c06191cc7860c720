import { join } from "node:path";
import { writeAtomically } from "../system/atomic-write.ts";
import { digest } from "../system/digest.ts";
import { folderEntries, makePrivateDirectory, readTail } from "../system/files.ts";
import {
  asShape,
  flag,
  type Infer,
  listOf,
  number,
  object,
  oneOf,
  optional,
  parseJson,
  text,
} from "../system/shape.ts";
import { snapshotShape } from "./shape.ts";
import type { SnapshotStore } from "./store.ts";

const fileShape = object({
  /** From the root, or absolute for a file outside it. */
  path: text,
  id: text,
  permissions: number,
  isLink: optional(flag),
  /** Like an ignored file, it is left alone for as long as it is there. */
  onlyIfGone: optional(flag),
});

const keptShape = object({
  /** Version 1 lists all its uncommitted files in `files` and `skipped`, and has no trees of copies. */
  v: oneOf(1, 2),
  id: text,
  /** When the capture began. */
  at: number,
  cause: text,
  snapshot: snapshotShape,
  /** A tree of the uncommitted files, byte for byte: the snapshot's tree holds them with git's line ends. */
  uncommitted: optional(text),
  /** The same for ignored files. */
  ignored: optional(text),
  /** Single copies, which count before those in the trees: what a command or an edit tool was about to replace. */
  files: listOf(fileShape),
  skipped: optional(listOf(text)),
  /** A copy of the user's index, which knows how long each committed file was on disk. */
  index: optional(text),
  /** The files that the agent wrote between this snapshot and the next, as it left them. */
  written: optional(object({ at: number, files: listOf(fileShape) })),
});

export type KeptFile = Infer<typeof fileShape>;

/** A snapshot that `fable undo` can return to. */
export type Kept = Infer<typeof keptShape> & {
  /** Set on the state after the agent's edits, which is stored as part of the snapshot before them. */
  readonly beforeEdits?: Kept;
};

const RECORDS_FOLDER = "kept";
const LARGEST_RECORD = 64 * 1024 * 1024;

/** Records are named `<at>-<id>.json`, so that they can be ordered and pruned unread. */
export function recordTime(fileName: string): number | undefined {
  const time = /^(\d+)-\w+\.json$/.exec(fileName)?.[1];
  return time === undefined ? undefined : Number(time);
}

export function shortId(seed: string): string {
  return digest(seed).slice(0, 7);
}

export function writeRecord(store: SnapshotStore, kept: Kept): void {
  const folder = makePrivateDirectory(join(store.directory, RECORDS_FOLDER));
  writeAtomically(join(folder, `${kept.at}-${kept.id}.json`), JSON.stringify(kept), 0o600);
}

/** Newest first, as they are stored. */
export function* storedRecords({ directory, root }: SnapshotStore): Generator<Kept> {
  const folder = join(directory, RECORDS_FOLDER);
  const names = folderEntries(folder).filter((name) => recordTime(name) !== undefined);
  for (const name of names.sort().reverse()) {
    const kept = asShape(keptShape, parseJson(readTail(join(folder, name), LARGEST_RECORD) ?? ""));
    // The folder may have been renamed since.
    if (kept) yield { ...kept, snapshot: { ...kept.snapshot, root } };
  }
}

/** The states that one record holds, newest first. */
export function statesOf(kept: Kept): Kept[] {
  if (!kept.written?.files.length) return [kept];
  const { at, files } = kept.written;
  const written = new Set(files.map(({ path }) => path));
  const all = [...kept.files.filter(({ path }) => !written.has(path)), ...files];
  return [{ ...kept, id: shortId(kept.id), at, cause: "after the agent's edits", files: all, beforeEdits: kept }, kept];
}
