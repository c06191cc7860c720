import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { projectStateDirectory } from "../project/state/folders.ts";
import { recordError } from "../project/state/incidents.ts";
import { realPath, temporaryDirectory } from "../system/paths.ts";
import { removeFolder } from "../system/temporaries.ts";

function remove(locate: () => string): void {
  try {
    // Windows holds a folder for a moment after the last process in it has ended.
    removeFolder(locate());
  } catch (error) {
    recordError("runs", error);
  }
}

/** Removes a throwaway copy of a project, with the snapshots and receipts that were kept for it. */
export function discardCopy(root: string): void {
  remove(() => root);
  remove(() => projectStateDirectory(root));
}

/** A private temp folder that lasts as long as the work. Its name holds our process id, so that leftovers can be told. */
export async function withScratchFolder<T>(purpose: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realPath(mkdtempSync(join(temporaryDirectory(), `fable-${purpose}-${process.pid}-`)));
  try {
    return await work(folder);
  } finally {
    remove(() => folder);
  }
}
