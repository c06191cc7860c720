import { join } from "node:path";
import { folderEntries, statOf } from "../../system/files.ts";
import { stateDirectory } from "./folders.ts";
import { Journal } from "./journal.ts";
import { hookCalls } from "./streams.ts";

export interface Session {
  /** The session's id in the form of `safeFileName`, which leaves the client's ids as they are. */
  readonly id: string;
  readonly journal: Journal;
  /** The project root of its latest event. */
  readonly root: string;
  readonly lastEvent: string;
  readonly lastActive: number;
}

function sessionFolders(): [id: string, folder: string][] {
  try {
    const parent = join(stateDirectory(), "sessions");
    return folderEntries(parent).map((id) => [id, join(parent, id)]);
  } catch {
    return [];
  }
}

/** Sessions with an event at or after a time, the most recently active first. */
export function sessionsSince(time: number): Session[] {
  const sessions: Session[] = [];
  // Some file systems keep times to two seconds only.
  const earliestWrite = time - 2000;
  for (const [id, folder] of sessionFolders()) {
    if ((statOf(join(folder, `${hookCalls.name}.jsonl`))?.mtimeMs ?? 0) < earliestWrite) continue;
    const journal = new Journal(() => folder);
    const call = journal.last(hookCalls);
    if (call && call.at >= time)
      sessions.push({ id, journal, root: call.root, lastEvent: call.event, lastActive: call.at });
  }
  return sessions.sort((a, b) => b.lastActive - a.lastActive);
}
