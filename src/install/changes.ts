// A plan is a list of whole-file changes. Nothing is written until all of it is known.
import { readFileSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SettingsFile } from "../clients/settings-file.ts";
import { stateDirectory } from "../project/state/folders.ts";
import { bytesToWrite, temporaryBeside, writeAtomically } from "../system/atomic-write.ts";
import { utf8File } from "../system/encoding.ts";
import { errorMessage, Failure } from "../system/errors.ts";
import { folderEntries, isLink, makePrivateDirectory, removeIfEmpty, statOf } from "../system/files.ts";
import { missingFolders, writeWithFolders } from "../system/new-folder.ts";
import { realPath } from "../system/paths.ts";
import { removeTemporary } from "../system/temporaries.ts";

export interface Change {
  readonly path: string;
  readonly action: "create" | "update" | "remove";
  readonly content: string | Uint8Array | undefined;
  /** Set where the file holds something of the user's. */
  readonly backUp: boolean;
}

export interface Plan {
  /**
   * In an order in which a kill between any two leaves a working state. The manifest, which lists the folders that are
   * ours, is the first to come and the last to go.
   */
  readonly changes: readonly Change[];
  /** Folders to remove afterwards, where they are empty. */
  readonly folders: readonly string[];
  readonly warnings: readonly string[];
  /** The backup may hold the only copy of a file, so it is never pruned. */
  readonly keepsBackup?: boolean;
}

/** Without content, the file is removed. */
export function change(path: string, content: Change["content"], backUp = false): Change {
  const action = content === undefined ? "remove" : statOf(path) ? "update" : "create";
  return { path, action, content, backUp: backUp && action !== "create" };
}

/** New text for one of the user's files, in the file's own encoding. No change if the text is the same. */
export function textChanges({ path, content }: SettingsFile, text: string | undefined): Change[] {
  if (text === content?.text) return [];
  if (text === undefined) return [change(path, undefined)];
  const bytes = bytesToWrite(path, { ...(content ?? utf8File("")), text });
  return [change(path, bytes, true)];
}

const MOST_BACKUPS = 10;
/** A backup without it is a migration's, or is from 0.1.0 and may be one. */
const PRUNED_MARK = "-settings";

function newBackupFolder(isKept: boolean): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  return join(stateDirectory(), "backups", `${stamp}-${process.pid}${isKept ? "" : PRUNED_MARK}`);
}

/** Settings can hold keys, so copies do not pile up. */
function pruneBackups(parent: string): void {
  const routine = folderEntries(parent).filter((name) => name.endsWith(PRUNED_MARK));
  for (const name of routine.sort().slice(0, -MOST_BACKUPS))
    rmSync(join(parent, name), { recursive: true, force: true });
}

function backUp(paths: readonly string[], folder: string): void {
  makePrivateDirectory(folder);
  const copies = Object.fromEntries(paths.map((path, index) => [`${index + 1}-${basename(path)}`, path]));
  for (const [name, path] of Object.entries(copies)) writeAtomically(join(folder, name), readFileSync(path), 0o600);
  writeAtomically(join(folder, "index.json"), `${JSON.stringify({ v: 1, copies }, undefined, 2)}\n`, 0o600);
}

function put(path: string, content: Change["content"], mode?: number): void {
  if (content === undefined) rmSync(realPath(path), { force: true });
  else writeAtomically(path, content, mode);
}

/** For cleaning up, where one failure must not hide the first or stop the rest. */
function attempt(work: () => void): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) removeIfEmpty(folder);
}

/** The outermost of these folders that holds nothing but the path. */
function soleHolder(path: string, folders: readonly string[]): string | undefined {
  const parent = dirname(path);
  const holdsNoMore = folders.includes(parent) && !isLink(parent) && folderEntries(parent).length === 1;
  return holdsNoMore ? (soleHolder(parent, folders) ?? parent) : undefined;
}

/** Once the manifest is gone, nothing says that the folders around it were ours, so they go in the same step. */
function removeLast(path: string, folders: readonly string[]): void {
  removeEmptyFolders(folders);
  const holder = isLink(path) ? undefined : soleHolder(path, folders);
  // Windows does not rename a folder that a program has open.
  if (holder && attempt(() => renameSync(holder, temporaryBeside(holder)))) removeTemporary(temporaryBeside(holder));
  else put(path, undefined);
}

/** Makes every change or, if one fails, none. Returns the backup's folder, if anything needed one. */
export function applyPlan({ changes, folders, keepsBackup = false }: Plan): string | undefined {
  const newFolders = changes.flatMap(({ path }) => missingFolders(path));
  const precious = changes.filter((planned) => planned.backUp).map(({ path }) => path);
  const undoSteps: (() => void)[] = [];
  try {
    const backup = precious.length > 0 ? newBackupFolder(keepsBackup) : undefined;
    if (backup) {
      newFolders.push(...missingFolders(backup));
      // Undone last, so the backup stays unless every file is back as it was.
      undoSteps.push(() => void attempt(() => rmSync(backup, { recursive: true, force: true })));
      backUp(precious, backup);
    }
    for (const [index, { path, content }] of changes.entries()) {
      const stats = statOf(path);
      const earlier = stats && readFileSync(path);
      if (index === 0 && content !== undefined) writeWithFolders(path, content);
      else if (index === changes.length - 1 && content === undefined) removeLast(path, folders);
      else put(path, content);
      undoSteps.unshift(() => put(path, earlier, stats?.mode));
    }
    removeEmptyFolders(folders);
    if (backup) attempt(() => pruneBackups(dirname(backup)));
    return backup;
  } catch (error) {
    const undone = undoSteps.every(attempt);
    removeEmptyFolders(newFolders);
    const outcome = undone ? "Nothing was changed." : "Some files were changed. Run the command again to finish.";
    throw new Failure(`${errorMessage(error)}\n${outcome}`, { cause: error });
  }
}
