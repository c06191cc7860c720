import type { Config } from "../project/config/config.ts";
import type { RuleContext } from "../project/rule.ts";
import { recordFallback } from "../project/state/incidents.ts";
import { SECOND } from "../system/clock.ts";
import { errorMessage } from "../system/errors.ts";
import { capture } from "./capture.ts";
import { startedStatus } from "./early-status.ts";
import type { Snapshot } from "./shape.ts";
import { SnapshotStore } from "./store.ts";

export function reportNoSnapshot(error: unknown, root: string): void {
  recordFallback("snapshot", `No snapshot was taken, so the journal of edits stood in: ${errorMessage(error)}`, root);
}

/** Undefined without a root, without state or past the time budget. `fable doctor` then shows why. */
export function withinBudget<T>(
  root: string | undefined,
  config: Config,
  work: (store: SnapshotStore) => T,
): T | undefined {
  if (root === undefined) return undefined;
  try {
    return work(new SnapshotStore(root, config.snapshots.budgetSeconds * SECOND));
  } catch (error) {
    reportNoSnapshot(error, root);
    return undefined;
  }
}

/** The files at `root` as they stand. It is the top of a working tree, or a folder without git. */
export function takeSnapshot(root: string | undefined, config: Config): Snapshot | undefined {
  return withinBudget(root, config, (store) => capture(store, config.snapshots).snapshot);
}

/** As `takeSnapshot`, in a hook call that may have started its `git status` early. */
export async function finishSnapshot(root: string, { project, config }: RuleContext): Promise<Snapshot | undefined> {
  const store = withinBudget(root, config, (opened) => opened);
  const status = store && (await startedStatus(project, root)?.output(config.snapshots.budgetSeconds * SECOND));
  try {
    return store && capture(store, config.snapshots, status).snapshot;
  } catch (error) {
    reportNoSnapshot(error, root);
    return undefined;
  }
}

const taken = new WeakMap<RuleContext, Snapshot | undefined>();

/** For rules: however many of them ask, one hook call takes one snapshot. */
export function currentSnapshot(
  context: RuleContext,
  take = (): Snapshot | undefined => takeSnapshot(context.project.gitRoot, context.config),
): Snapshot | undefined {
  if (!taken.has(context)) taken.set(context, take());
  return taken.get(context);
}
