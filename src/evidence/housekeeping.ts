import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { stateDirectory } from "../project/state.ts";
import { DAY, HOUR } from "../system/clock.ts";
import { folderEntries, makePrivateDirectory, statOf } from "../system/files.ts";
import { pruneSnapshots } from "./undo/prune.ts";

const LAST_PRUNED = "last-pruned";

/** Removes each entry of `parent` that, with all directly inside it, was last changed before a time. */
function removeIdle(parent: string, before: number, chosen: (name: string) => boolean = () => true): void {
  const isIdle = (path: string): boolean => (statOf(path)?.mtimeMs ?? 0) < before;
  for (const path of folderEntries(parent)
    .filter(chosen)
    .map((name) => join(parent, name))) {
    if (isIdle(path) && folderEntries(path).every((name) => isIdle(join(path, name))))
      rmSync(path, { recursive: true, force: true });
  }
}

function prune({ config }: RuleContext): undefined {
  const state = stateDirectory();
  writeFileSync(join(makePrivateDirectory(state), LAST_PRUNED), "");
  const before = Date.now() - config.state.keepDays * DAY;
  pruneSnapshots(config.snapshots);
  removeIdle(join(state, "sessions"), before);
  removeIdle(join(state, "projects"), Math.min(before, Date.now() - config.snapshots.keepDays * DAY));
  removeIdle(state, before, (name) => name.endsWith(".jsonl"));
}

export default {
  // A session that is killed has no end, but a start is waited for, so it prunes only now and then.
  SessionStart(_event, context) {
    const last = statOf(join(stateDirectory(), LAST_PRUNED))?.mtimeMs ?? 0;
    return last < Date.now() - HOUR ? prune(context) : undefined;
  },
  SessionEnd: (_event, context) => prune(context),
} satisfies Handlers;
