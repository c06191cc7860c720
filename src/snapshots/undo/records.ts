import { join } from "node:path";
import { writeAtomically } from "../../system/atomic-write.ts";
import { folderEntries, makePrivateDirectory, readTextFile } from "../../system/files.ts";
import { asShape, type Infer, listOf, number, object, oneOf, optional, parseJson, text } from "../../system/shape.ts";
import { snapshotShape } from "../shape.ts";
import { snapshotDirectory } from "../store.ts";

const keptShape = object({
  v: oneOf(1),
  id: text,
  /** When the capture began. Every object that it needs from the store was written or touched after that. */
  at: number,
  cause: text,
  snapshot: snapshotShape,
  /** The uncommitted files, byte for byte: the tree holds them only as git's line-end rules and filters leave them. */
  files: listOf(object({ path: text, id: text, permissions: number })),
  skipped: listOf(text),
  /** A copy of the user's index, which knows how long each committed file was on disk. */
  index: optional(text),
});

/** A snapshot that `fable undo` can return to. */
export type Kept = Infer<typeof keptShape>;

const RECORDS_FOLDER = "kept";

/** Records are named `<at>-<id>.json`, so that they can be ordered and pruned unread. */
export function recordTime(fileName: string): number | undefined {
  const time = /^(\d+)-\w+\.json$/.exec(fileName)?.[1];
  return time === undefined ? undefined : Number(time);
}

export function writeRecord(kept: Kept): void {
  const folder = makePrivateDirectory(join(snapshotDirectory(kept.snapshot.root), RECORDS_FOLDER));
  writeAtomically(join(folder, `${kept.at}-${kept.id}.json`), JSON.stringify(kept), 0o600);
}

/** Newest first. */
export function* keptSnapshots(root: string): Generator<Kept> {
  const folder = join(snapshotDirectory(root), RECORDS_FOLDER);
  const names = folderEntries(folder).filter((name) => recordTime(name) !== undefined);
  for (const name of names.sort().reverse()) {
    const kept = asShape(keptShape, parseJson(readTextFile(join(folder, name))?.text ?? ""));
    if (kept) yield kept;
  }
}
