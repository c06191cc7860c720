import type { Config } from "../../project/config.ts";
import type { Project } from "../../project/project.ts";
import { DAY, now } from "../../system/clock.ts";
import { lineKey } from "../checks/command-line.ts";
import { takeSnapshot } from "../snapshots/snapshot.ts";
import { changedSince, type Present } from "./freshness.ts";
import { recentReceipts, type StoredReceipt, workTree } from "./receipt.ts";

export interface CheckState {
  /** Absent for a check that was run without being declared. */
  readonly name: string | undefined;
  readonly command: string;
  /** A run in which no test ran counts as `failed`. */
  readonly state: "fresh" | "stale" | "failed" | "never run";
  readonly receipt: StoredReceipt | undefined;
  /** The code that has changed since that run. */
  readonly changed: readonly string[];
}

const MOST_UNDECLARED = 5;

function stateOf(
  name: string | undefined,
  command: string,
  receipt: StoredReceipt | undefined,
  present: Present,
): CheckState {
  if (!receipt) return { name, command, state: "never run", receipt, changed: [] };
  const changed = changedSince(receipt, present);
  const state = receipt.outcome !== "passed" ? "failed" : changed.length > 0 ? "stale" : "fresh";
  return { name, command, state, receipt, changed };
}

/** The latest run of a declared check that had a result. Runs of what it used to be declared as do not count. */
export function latestRun(
  name: string,
  line: string,
  newestFirst: readonly StoredReceipt[],
): StoredReceipt | undefined {
  const key = lineKey(line);
  return newestFirst.find((receipt) => receipt.name === name && receipt.key === key && receipt.outcome !== "unknown");
}

/** Every declared check, then the latest few others of the past week. */
export function checkStates(project: Project, config: Config): CheckState[] {
  const root = workTree(project);
  const all = recentReceipts(root);
  const present = { root, config, tree: all.length > 0 ? takeSnapshot(project.gitRoot, config)?.tree : undefined };
  const others = all
    .filter(({ name, kind, outcome, at }) => !name && kind !== "other" && outcome !== "unknown" && at > now() - 7 * DAY)
    .filter((receipt, at, list) => list.findIndex(({ key, cwd }) => key === receipt.key && cwd === receipt.cwd) === at)
    .slice(0, MOST_UNDECLARED);
  return [
    ...Object.entries(config.checks).map(([name, line]) => stateOf(name, line, latestRun(name, line, all), present)),
    ...others.map((receipt) => stateOf(undefined, receipt.command, receipt, present)),
  ];
}
