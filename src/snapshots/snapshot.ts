import type { Config } from "../project/config/config.ts";
import type { RuleContext } from "../project/rule.ts";
import { recordFallback } from "../project/state/incidents.ts";
import { SECOND } from "../system/clock.ts";
import { errorMessage } from "../system/errors.ts";
import { listed } from "../system/wording.ts";
import { type Capture, capture } from "./capture.ts";
import type { Snapshot } from "./shape.ts";
import { SnapshotStore } from "./store.ts";

export function snapshotOf(root: string, { tree, headTree, head, branch }: Capture): Snapshot {
  return { root, tree, headTree, head, branch };
}

/** Undefined outside git, without state or past the time budget. `fable doctor` then shows why. */
export function withinBudget<T>(
  root: string | undefined,
  config: Config,
  work: (store: SnapshotStore) => T,
): T | undefined {
  if (root === undefined) return undefined;
  try {
    return work(new SnapshotStore(root, config.snapshots.budgetSeconds * SECOND));
  } catch (error) {
    recordFallback("snapshot", `No snapshot was taken, so the journal of edits stood in: ${errorMessage(error)}`, root);
    return undefined;
  }
}

export function reportSkipped(
  { skipped }: Capture,
  { project, journal }: Pick<RuleContext, "project" | "journal">,
): void {
  const message = `Counted by size and time only, and out of undo's reach (snapshots.maxFileMiB): ${listed(skipped)}`;
  if (skipped.length > 0 && journal.firstTime(message)) recordFallback("snapshot", message, project.root);
}

/** The working tree at `root` (a project's `gitRoot`) as it stands. */
export function takeSnapshot(root: string | undefined, config: Config): Snapshot | undefined {
  return withinBudget(root, config, (store) => snapshotOf(store.root, capture(store, config.snapshots.maxFileMiB)));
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
