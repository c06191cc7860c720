import { closeSync, fchmodSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { encodeText, type TextFile } from "./encoding.ts";
import { errorCode, errorMessage, Failure } from "./errors.ts";
import { removeIfEmpty, statOf } from "./files.ts";
import { realPath } from "./paths.ts";

const RENAME_TRIES = 20;

export const TEMPORARY_SUFFIX = ".fable-tmp";

export function temporaryBeside(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 60)}.${process.pid}${TEMPORARY_SUFFIX}`);
}

/** Windows refuses a rename for a moment while a reader or a virus scanner holds the target. */
export function renameOver(source: string, target: string): void {
  for (let tries = 1; ; tries++) {
    try {
      renameSync(source, target);
      return;
    } catch (error) {
      const held = process.platform === "win32" && ["EPERM", "EBUSY", "EACCES"].includes(errorCode(error) ?? "");
      if (!held || tries === RENAME_TRIES) throw error;
      Bun.sleepSync(25);
    }
  }
}

/**
 * A reader, or a kill at any moment, finds the old content or the new. A symlink is written through and stays a link,
 * missing folders are made, and an existing file keeps its mode unless one is given.
 */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const target = realPath(path);
  const temporary = temporaryBeside(target);
  const finalMode = mode ?? statOf(target)?.mode;
  let newFolder: string | undefined;
  try {
    newFolder = mkdirSync(dirname(target), { recursive: true });
    rmSync(temporary, { force: true });
    const file = openSync(temporary, "wx", finalMode ?? 0o666);
    try {
      writeFileSync(file, content);
      if (finalMode !== undefined) fchmodSync(file, finalMode & 0o7777);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameOver(temporary, target);
  } catch (error) {
    if (statOf(temporary)) rmSync(temporary, { force: true });
    if (newFolder) removeIfEmpty(newFolder);
    throw new Failure(`Could not write ${path}, so it is unchanged: ${errorMessage(error)}`, { cause: error });
  }
}

/** Refuses text that the file's own encoding cannot hold. */
export function bytesToWrite(path: string, file: TextFile): Buffer {
  const bytes = encodeText(file);
  if (!bytes) throw new Failure(`${path} is in a legacy encoding that cannot hold this text. Save it as UTF-8 first.`);
  return bytes;
}

export function writeTextFile(path: string, file: TextFile): void {
  writeAtomically(path, bytesToWrite(path, file));
}
