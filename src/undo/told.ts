// What the last lost-work notice told of. Its files may lie in several snapshots, and plain `fable undo` brings back all.
import { join } from "node:path";
import { writePrivately } from "../snapshots/store.ts";
import { readTail } from "../system/files.ts";
import { asShape, type Infer, listOf, number, object, parseJson, text } from "../system/shape.ts";

const TOLD_FILE = "told.json";
const LARGEST = 16 * 1024 * 1024;
/** `path` is as the snapshot `id` spells it. */
const toldShape = object({ at: number, files: listOf(object({ id: text, path: text })) });

export type Told = Infer<typeof toldShape>;

export function noteTold(store: string, files: Told["files"]): void {
  writePrivately(join(store, TOLD_FILE), JSON.stringify({ at: Date.now(), files }));
}

export function lastTold(store: string): Told | undefined {
  return asShape(toldShape, parseJson(readTail(join(store, TOLD_FILE), LARGEST) ?? ""));
}
