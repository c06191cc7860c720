import { rmSync } from "node:fs";
import { join } from "node:path";
import { TEMPORARY_SUFFIX } from "./atomic-write.ts";
import { folderEntries } from "./files.ts";

/**
 * Removes what killed writers left half written in a folder, of one file or of all. The caller must hold the lock that
 * every such writer takes.
 */
export function removeTemporaries(folder: string, file?: string): void {
  const start = file === undefined ? "." : `.${file}.`;
  for (const name of folderEntries(folder)) {
    try {
      if (name.startsWith(start) && name.endsWith(TEMPORARY_SUFFIX)) rmSync(join(folder, name));
    } catch {
      // It does no harm where it is.
    }
  }
}
