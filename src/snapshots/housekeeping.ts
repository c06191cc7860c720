import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { configSummariesDirectory, stateDirectory } from "../project/state/folders.ts";
import { hookCalls, incidents } from "../project/state/streams.ts";
import { DAY, HOUR } from "../system/clock.ts";
import { folderEntries, makePrivateDirectory, statOf } from "../system/files.ts";
import { pruneSnapshots } from "./prune.ts";

const LAST_PRUNED = "last-pruned";

function pathsIn(folder: string): string[] {
  return folderEntries(folder).map((name) => join(folder, name));
}

/** Removes each path that, with all directly inside it, was last changed before a time. */
function removeIdle(paths: readonly string[], before: number): void {
  const isIdle = (path: string): boolean => (statOf(path)?.mtimeMs ?? 0) < before;
  for (const path of paths) {
    if (isIdle(path) && pathsIn(path).every(isIdle)) rmSync(path, { recursive: true, force: true });
  }
}

/** `FABLE_STATE_DIR` may name a folder with a `projects` or `sessions` of its own, so only what bears fable's marks goes. */
function prune({ config }: RuleContext): undefined {
  const state = makePrivateDirectory(stateDirectory());
  writeFileSync(join(state, LAST_PRUNED), "");
  const projects = pathsIn(join(state, "projects")).filter((path) => /-[\da-f]{16}$/.test(path));
  const sessions = pathsIn(join(state, "sessions")).filter((path) => statOf(join(path, `${hookCalls.name}.jsonl`)));
  const before = Date.now() - config.state.keepDays * DAY;
  pruneSnapshots(projects, config.snapshots);
  removeIdle([...sessions, ...pathsIn(configSummariesDirectory()), join(state, `${incidents.name}.jsonl`)], before);
  removeIdle(projects, Math.min(before, Date.now() - config.snapshots.keepDays * DAY));
}

export default {
  // A session that is killed has no end, but a start is waited for, so it prunes only now and then.
  SessionStart(_event, context) {
    const last = statOf(join(stateDirectory(), LAST_PRUNED))?.mtimeMs ?? 0;
    return last < Date.now() - HOUR ? prune(context) : undefined;
  },
  SessionEnd: (_event, context) => prune(context),
} satisfies Handlers;
