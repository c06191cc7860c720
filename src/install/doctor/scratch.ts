import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A new folder that is known to take a file. The caller removes it. */
export function makeScratch(parent: string): string {
  const scratch = mkdtempSync(join(parent, ".fable-doctor-"));
  try {
    writeFileSync(join(scratch, "file"), "A full disk still takes an empty file.");
    return scratch;
  } catch (error) {
    rmSync(scratch, { recursive: true, force: true });
    throw error;
  }
}
