import { chmodSync, lstatSync, mkdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { renameOver, temporaryBeside } from "../../system/atomic-write.ts";
import { diskTrouble, errorCode, errorMessage, Failure } from "../../system/errors.ts";
import { makePrivateDirectory } from "../../system/files.ts";
import { shellQuote } from "../../system/shell.ts";
import { listed } from "../../system/wording.ts";
import { capture } from "../capture.ts";
import { statEntry } from "../status.ts";
import { type SnapshotStore, snapshotDirectory } from "../store.ts";
import { bytesOnDisk, readObjects } from "./contents.ts";
import { keepCapture } from "./keep.ts";
import type { Restore, UndoPlan } from "./plan.ts";
import type { Kept } from "./records.ts";

export const UNDO_CAUSE = "before fable undo";

/** Where the undo that took this snapshot stages its files. Only a kill leaves the folder behind. */
export function stagingFolder({ id, snapshot }: Kept): string {
  return join(snapshotDirectory(snapshot.root), `scratch-undo-${id}`);
}

function incompleteSnapshot({ kept, restore }: UndoPlan): Failure {
  const whole = restore.filter(({ kind }) => kind === "raw").map(({ path }) => shellQuote(path));
  const wayOn =
    whole.length > 0
      ? ` Its uncommitted files have copies of their own: fable undo ${kept.id} -- ${whole.slice(0, 20).join(" ")}`
      : "";
  return new Failure(
    `Snapshot ${kept.id} is incomplete: git's garbage collection has removed objects that it needs. Nothing was written.${wayOn}`,
  );
}

/** The bytes of every file to restore. Throws, before anything is written, unless all of them can be had. */
export function gatherContents(store: SnapshotStore, plan: UndoPlan, named: readonly string[]): Map<Restore, Buffer> {
  const onlyRawNamed = named.length > 0 && named.every((path) => plan.kept.files.some((file) => file.path === path));
  if (plan.incomplete && !onlyRawNamed) throw incompleteSnapshot(plan);
  const objects = readObjects(
    store,
    plan.restore.map(({ id }) => id),
  );
  const convert = bytesOnDisk(store, plan);
  const contents = new Map<Restore, Buffer>();
  for (const file of plan.restore) {
    const stored = objects.get(file.id);
    if (!stored) throw incompleteSnapshot({ ...plan, restore: plan.restore.filter(({ id }) => objects.has(id)) });
    contents.set(file, convert(file, stored));
  }
  return contents;
}

/** Keeps the present state, including files about to be overwritten that a snapshot would leave out. */
function keepPresent(store: SnapshotStore, plan: UndoPlan, config: Config): Kept {
  const at = Date.now();
  const present = capture(store, config.snapshots.maxFileMiB);
  const overwritten = new Set(plan.restore.map(({ path }) => path));
  const dirty = [
    ...present.dirty.filter(({ path }) => !overwritten.has(path)),
    ...[...overwritten].map((path) => ({ path, stats: statEntry(join(store.root, path)), staged: false })),
  ];
  const skipped = present.skipped.filter((path) => !overwritten.has(path));
  return keepCapture(store, { ...present, dirty, skipped }, at, `${UNDO_CAUSE} ${plan.kept.id}`);
}

function create(path: string, file: Restore, bytes: Buffer, target: string): void {
  if (file.kind === "symlink") {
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
 * Writes the files, and returns the snapshot that undoes this undo. All are staged in the store first and then renamed
 * into place, so a full disk changes nothing and a kill leaves every file whole.
 */
export function restoreFiles(
  store: SnapshotStore,
  plan: UndoPlan,
  contents: Map<Restore, Buffer>,
  config: Config,
): Kept {
  const before = keepPresent(store, plan, config);
  const scratch = makePrivateDirectory(stagingFolder(before));
  const files = [...contents].map(
    ([file, bytes], position) => [join(scratch, `${position}`), file, bytes, join(store.root, file.path)] as const,
  );
  const failed: string[] = [];
  try {
    for (const file of files) create(...file);
    for (const file of files) {
      try {
        putInPlace(...file);
      } catch (error) {
        failed.push(`${file[1].path} (${diskTrouble(error) ?? errorCode(error) ?? errorMessage(error)})`);
      }
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  if (failed.length === 0) return before;
  throw new Failure(
    `Could not write ${listed(failed)}. The rest is restored. Mend the cause and run \`fable undo ${plan.kept.id}\` again.`,
  );
}
