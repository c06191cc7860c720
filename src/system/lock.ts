import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MINUTE, SECOND } from "./clock.ts";
import { errorCode, Failure } from "./errors.ts";
import { folderEntries, removeIfEmpty, statOf } from "./files.ts";
import { isRunning } from "./signals.ts";
import { removeTemporary } from "./temporaries.ts";

/** A holder this old is gone, even if another process now has its id. */
const LONGEST_HOLD = MINUTE;
const LONGEST_WAIT = 30 * SECOND;
/** ENOENT: a holder that cannot see our process, as from a sandbox, took our prepared folder for a dead one's. */
const TAKEN = ["ENOTEMPTY", "EEXIST", "EPERM", "ENOENT"];

/** Removes a dead holder by its own unique name, so that two waiters can never remove a live one by mistake. */
function clearDeadHolder(lock: string): void {
  try {
    for (const holder of readdirSync(lock)) {
      const age = Date.now() - (statOf(join(lock, holder))?.mtimeMs ?? Date.now());
      if (age > LONGEST_HOLD || !isRunning(Number.parseInt(holder, 10))) rmSync(join(lock, holder), { force: true });
    }
  } catch {
    // Released while we looked.
  }
  removeIfEmpty(lock);
}

/** The folder arrives with its holder already inside: a rename onto a folder that is not empty fails. */
function tryToTake(lock: string, holder: string): boolean {
  const prepared = `${lock}.${holder}`;
  mkdirSync(prepared, { recursive: true });
  try {
    writeFileSync(join(prepared, holder), "");
    renameSync(prepared, lock);
    return true;
  } catch (error) {
    rmSync(prepared, { recursive: true, force: true });
    if (TAKEN.includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}

/** Removes the folders of those who were killed in `tryToTake`. */
function clearDeadWaiters(lock: string): void {
  const start = `${basename(lock)}.`;
  for (const name of folderEntries(dirname(lock))) {
    const pid = name.startsWith(start) && /^(\d+)-\w+$/.exec(name.slice(start.length))?.[1];
    if (pid && !isRunning(Number(pid))) removeTemporary(join(dirname(lock), name));
  }
}

/** Runs short, synchronous work while no other process holds the same lock. A killed holder is recovered from. */
export function withLock<T>(lock: string, work: () => T): T {
  const holder = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const deadline = Date.now() + LONGEST_WAIT;
  while (!tryToTake(lock, holder)) {
    if (Date.now() > deadline) throw new Failure(`Another fable process has held ${lock} for 30 seconds. Try again.`);
    clearDeadHolder(lock);
    Bun.sleepSync(2 + Math.random() * 15);
  }
  try {
    clearDeadWaiters(lock);
    return work();
  } finally {
    rmSync(join(lock, holder), { force: true });
    removeIfEmpty(lock);
  }
}
