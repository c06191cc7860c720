import { join } from "node:path";
import { changedSince } from "../checks/receipts/freshness.ts";
import { latestOfEach, recentReceipts, type StoredReceipt } from "../checks/receipts/receipt.ts";
import { now } from "../system/clock.ts";
import type { StopEvent } from "./activity.ts";
import type { Workspace } from "./changed-code.ts";
import { leftFailing } from "./left-failing.ts";

/** What the receipts of one working tree say about the code that an agent changed there. */
export interface Evidence {
  readonly workspace: Workspace;
  /** Newest first, like every list here. */
  readonly all: readonly StoredReceipt[];
  /** The agent's own runs in this turn. */
  readonly attempts: readonly StoredReceipt[];
  readonly fresh: readonly StoredReceipt[];
  readonly failing: readonly StoredReceipt[];
  /** The code that has changed since a run. */
  outdatedBy(receipt: StoredReceipt): readonly string[];
}

/** Each one of another snapshot costs a call of git. */
const MOST_WEIGHED = 12;

/** Running a program checks only the files that it puts to work. */
function bearsOnChange({ kind, targets }: StoredReceipt, { root, changed }: Workspace): boolean {
  if (kind !== "run") return kind !== "other";
  return targets.length === 0 || changed.some((path) => targets.includes(join(root, path)));
}

function outdating(workspace: Workspace, event: StopEvent): Evidence["outdatedBy"] {
  const known = new Map<string, readonly string[]>();
  return (receipt) => {
    const key = `${(workspace.tree && receipt.tree) ?? receipt.at} ${receipt.changedAfter}`;
    const changed = known.get(key) ?? workspace.significant(changedSince(receipt, workspace));
    known.set(key, changed);
    // Agents that work side by side would otherwise keep spoiling each other's receipts.
    return event.name === "SubagentStop" ? changed.filter((path) => workspace.changed.includes(path)) : changed;
  };
}

export function weighEvidence(
  workspace: Workspace,
  event: StopEvent,
  since: number,
  claimsWholeSuite: boolean,
): Evidence {
  const all = recentReceipts(workspace.root).filter((receipt) => bearsOnChange(receipt, workspace));
  const isOwn = ({ session, agent }: StoredReceipt): boolean =>
    event.name === "SubagentStop" ? agent === event.agentId : (session ?? event.sessionId) === event.sessionId;
  const attempts = all.filter((receipt) => receipt.at >= since && isOwn(receipt));
  const passes = all.filter(({ outcome }) => outcome === "passed");
  const outdatedBy = outdating(workspace, event);
  const isFresh = (receipt: StoredReceipt): boolean => outdatedBy(receipt).length === 0;
  // Tests that an earlier turn left red stay red until some test has passed.
  const lastTest = all.find(({ kind, outcome }) => kind === "test" && (outcome === "passed" || outcome === "failed"));
  const inherited =
    lastTest?.session === event.sessionId && isOwn(lastTest) && workspace.changed.length > 0 ? [lastTest] : [];
  const failures = latestOfEach([...attempts, ...inherited].filter(({ outcome }) => outcome === "failed"));
  const earliest = Math.min(since, inherited[0]?.at ?? now());
  const recent = latestOfEach(passes).slice(0, MOST_WEIGHED);
  const answers = [...new Set([...recent, ...passes.filter(({ at }) => at >= earliest)])];
  return {
    workspace,
    all,
    attempts,
    fresh: workspace.changed.length > 0 ? recent.filter(isFresh) : [],
    failing: leftFailing(failures, answers, { isFresh, claimsWholeSuite }),
    outdatedBy,
  };
}
