import { withLogic } from "../checks/receipts/freshness.ts";
import { recentReceipts } from "../checks/receipts/receipt.ts";
import { defineStream, projectJournal } from "../project/state/journal.ts";
import { DAY, now } from "../system/clock.ts";
import { listOf, object, oneOf, text } from "../system/shape.ts";
import type { Evidence } from "./evidence.ts";

const REASONS = ["not logic", "tried", "not tried"] as const;
export type Reason = (typeof REASONS)[number];

export interface Unchecked {
  readonly path: string;
  readonly reason: Reason;
}

/** In a working tree's journal: the changed files with which a turn ended, though no check had passed on them. */
const uncheckedFiles = defineStream("unchecked", object({ reason: oneOf(...REASONS), paths: listOf(text) }));

const MOST_PATHS = 100;

export function recordUnchecked(evidence: Evidence): void {
  const { root, changed, toTry } = evidence.workspace;
  const passed = evidence.all.find(({ outcome }) => outcome === "passed");
  const since = new Set(passed && changed.length > 0 ? evidence.changedSince(passed) : changed);
  const paths = changed.filter((path) => since.has(path)).slice(0, MOST_PATHS);
  const untried = paths.length > 0 ? evidence.untried(true) : [];
  const logic = passed ? withLogic(toTry(paths), passed, evidence.workspace) : toTry(paths);
  const reasonFor = (path: string): Reason => {
    if (untried.includes(path)) return "not tried";
    return logic.includes(path) ? "tried" : "not logic";
  };
  for (const [reason, each] of Map.groupBy(paths, reasonFor))
    projectJournal(root).append(uncheckedFiles, { reason, paths: each });
}

/** What the gate has let through in the past week, and no check has passed on since. */
export function uncheckedIn(root: string): Unchecked[] {
  const lastPass = recentReceipts(root).find(({ outcome, kind }) => outcome === "passed" && kind !== "other");
  const entries = projectJournal(root).since(uncheckedFiles, Math.max(lastPass?.at ?? 0, now() - 7 * DAY));
  const reasons = new Map<string, Reason>();
  for (const { reason, paths } of entries) {
    // A later comment does not make up for untried logic.
    for (const path of paths) if (reason !== "not logic" || !reasons.has(path)) reasons.set(path, reason);
  }
  return [...reasons].map(([path, reason]) => ({ path, reason }));
}
