import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TEMPORARY_SUFFIX } from "./atomic-write.ts";
import { folderEntries } from "./files.ts";
import { isRunning } from "./signals.ts";

/** A file or a folder. */
export function removeTemporary(path: string): void {
  try {
    removeFolder(path);
  } catch {
    // It does no harm where it is.
  }
}

function temporariesIn(folder: string, start: string): string[] {
  return folderEntries(folder).filter((name) => name.startsWith(start) && name.endsWith(TEMPORARY_SUFFIX));
}

/**
 * Removes what killed writers left half written in a folder, of one file or of all. The caller must hold the lock that
 * every such writer takes.
 */
export function removeTemporaries(folder: string, file?: string): void {
  for (const name of temporariesIn(folder, file === undefined ? "." : `.${file}.`)) removeTemporary(join(folder, name));
}

/** The same for a file whose writers take no lock: what a running process is writing stays. */
export function removeAbandonedTemporaries(path: string): void {
  const start = `.${basename(path)}.`;
  for (const name of temporariesIn(dirname(path), start)) {
    if (!isRunning(Number.parseInt(name.slice(start.length), 10))) removeTemporary(join(dirname(path), name));
  }
}

function removeBottomUp(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeBottomUp(join(folder, entry.name));
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}

/**
 * For a folder of ours that may hold a repository. On Windows a process that has just ended can still hold a file, and
 * under Wine Bun's recursive delete passes over a folder with a dot in its name, such as `.git`.
 */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (process.platform !== "win32") throw error;
    removeBottomUp(folder);
  }
}
