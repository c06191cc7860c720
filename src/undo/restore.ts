import { chmodSync, lstatSync, mkdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Config } from "../project/config/config.ts";
import { Copier, stampOf } from "../snapshots/copies.ts";
import { type DiskFile, statEntry } from "../snapshots/files.ts";
import { keepFolder, keptFile } from "../snapshots/keep.ts";
import { storedRecords } from "../snapshots/records.ts";
import { SnapshotStore } from "../snapshots/store.ts";
import { renameOver, temporaryBeside } from "../system/atomic-write.ts";
import { DAY } from "../system/clock.ts";
import { diskTrouble, errorCode, errorMessage, Failure } from "../system/errors.ts";
import { makePrivateDirectory } from "../system/files.ts";
import { listed } from "../system/wording.ts";
import type { Restore, UndoPlan } from "./plan.ts";

export const UNDO_CAUSE = "before fable undo";

/** Whether `fable undo` has gone back to a snapshot after a time. */
export function wasUndoneTo(root: string, id: string, time: number): boolean {
  const records = storedRecords(new SnapshotStore(root, DAY, "read-only"));
  return records.some(({ at, cause }) => at > time && cause === `${UNDO_CAUSE} ${id}`);
}

/** Where the undo that took this snapshot stages its files. Only a kill leaves the folder behind. */
export function stagingFolder({ directory }: Pick<SnapshotStore, "directory">, id: string): string {
  return join(directory, `scratch-undo-${id}`);
}

/** Keeps the present state, and in it every file about to be overwritten, whatever its size. */
function keepPresent(store: SnapshotStore, plan: UndoPlan, overwritten: readonly DiskFile[], config: Config): string {
  const copies = new Copier(store, { fileBytes: Infinity, totalBytes: Infinity }).copy(overwritten);
  const unread = copies.filter(({ id }) => !id).map(({ path }) => path);
  if (unread.length > 0)
    throw new Failure(`Nothing was written: ${listed(unread)} cannot be read, so no copy can be kept. Move it aside.`);
  const files = copies.flatMap((copy) => keptFile(copy));
  return keepFolder(store, `${UNDO_CAUSE} ${plan.kept.id}`, config, { files }).id;
}

function create(path: string, file: Restore, bytes: Buffer, target: string): void {
  if (file.isLink) {
    try {
      symlinkSync(bytes, path);
      return;
    } catch (error) {
      // Where Windows allows no symlinks, git too writes the link's target as a file.
      if (process.platform !== "win32") throw error;
    }
  }
  writeFileSync(path, bytes, { mode: file.executable ? 0o777 : 0o666 });
  const existing = statEntry(target);
  const sameKind = existing?.isFile() && file.executable === ((existing.mode & 0o100) !== 0);
  const permissions = file.permissions ?? (existing && sameKind ? existing.mode & 0o777 : undefined);
  if (permissions !== undefined) chmodSync(path, permissions);
}

function putInPlace(staged: string, file: Restore, bytes: Buffer, target: string): void {
  mkdirSync(dirname(target), { recursive: true });
  if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) rmdirSync(target);
  try {
    renameOver(staged, target);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    const beside = temporaryBeside(target);
    try {
      create(beside, file, bytes, target);
      renameOver(beside, target);
    } finally {
      rmSync(beside, { force: true });
    }
  }
}

/**
 * Writes the files, and returns the id of the snapshot that undoes this undo. All are staged in the store first and then
 * renamed into place, so a full disk changes nothing and a kill leaves every file whole.
 */
export function restoreFiles(plan: UndoPlan, contents: Map<Restore, Buffer>, config: Config): string {
  const store = new SnapshotStore(plan.store.root, DAY);
  const targetOf = ({ path }: Restore): string => resolve(store.root, path);
  const seen = new Map(plan.restore.map((file) => [file.path, statEntry(targetOf(file))]));
  const overwritten = [...seen].flatMap(([path, stats]) => (stats ? [{ path, stats }] : []));
  const before = keepPresent(store, plan, overwritten, config);
  const scratch = makePrivateDirectory(stagingFolder(store, before));
  const files = [...contents].map(
    ([file, bytes], at) => [join(scratch, `${at}`), file, bytes, targetOf(file)] as const,
  );
  const failed: string[] = [];
  try {
    for (const file of files) create(...file);
    for (const [staged, file, bytes, target] of files) {
      try {
        if (stampOf(statEntry(target)) === stampOf(seen.get(file.path))) putInPlace(staged, file, bytes, target);
        else failed.push(`${file.path} (it changed just now)`);
      } catch (error) {
        failed.push(`${file.path} (${diskTrouble(error) ?? errorCode(error) ?? errorMessage(error)})`);
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  if (failed.length === 0) return before;
  throw new Failure(
    `Could not write ${listed(failed)}. The rest is restored. Fix the cause and run \`fable undo ${plan.kept.id}\` again.`,
  );
}
