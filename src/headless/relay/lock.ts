import { rmSync } from "node:fs";
import { join } from "node:path";
import { containedFablePath, fablePath } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { defineStream, projectJournal } from "../../project/state/journal.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { Failure } from "../../system/errors.ts";
import { readTail, statOf } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { isRunning } from "../../system/signals.ts";
import { endIdentified, identify, isStillRunning, processIdentity } from "../../watchdog/process-identity.ts";
import { makeRunsFolder } from "../record.ts";

/** In private state, not in the lock: a file of the project must never choose a process to be ended. */
const startedClients = defineStream("relay-clients", processIdentity);

/** Older relays left only `pid`, or an empty folder. */
function livingHolder(lock: string): number | undefined {
  const pid = Number(readTail(join(lock, "pid"), 100));
  const started = readTail(join(lock, "started"), 200)?.trim();
  return pid !== process.pid && (started ? isStillRunning({ pid, started }) : isRunning(pid)) ? pid : undefined;
}

/** Holds `.fable/relay.lock` during the work. `recovered` tells that the relay before this one was killed. */
export async function withRelayLock<T>(project: Project, work: (recovered: boolean) => Promise<T>): Promise<T> {
  const lock = containedFablePath(project, "relay.lock");
  if (!statOf(fablePath(project, "."))) makeRunsFolder(project);
  const started = identify(process.pid)?.started ?? "";
  const recovered = withLock(containedFablePath(project, ".relay.lock.turn"), () => {
    const holder = livingHolder(lock);
    if (holder) throw new Failure(`A relay is already running in this project (process ${holder}, ${lock}).`);
    const stale = statOf(lock) !== undefined;
    rmSync(lock, { recursive: true, force: true });
    const files = { ".gitignore": "*", started, pid: process.pid };
    for (const [name, content] of Object.entries(files)) writeAtomically(join(lock, name), `${content}\n`);
    return stale;
  });
  try {
    // A relay that was killed outright leaves its session running, and two must not work on the same files.
    const orphan = projectJournal(project.root).last(startedClients);
    if (orphan) await endIdentified(orphan);
    return await work(recovered);
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

export function rememberClient(project: Project, pid: number): void {
  const identity = identify(pid);
  if (identity) projectJournal(project.root).append(startedClients, identity);
}
