import { join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { takeSnapshot } from "../../snapshots/snapshot.ts";
import { DAY, now } from "../../system/clock.ts";
import { statOf } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { counted } from "../../system/wording.ts";
import { commandsOf, doesWork } from "../command-line.ts";
import { requiredChecks } from "../declared.ts";
import { commandKey, lineKey } from "../quick.ts";
import { commandEndings, commandLines } from "./commands.ts";
import { changedSince, withLogic } from "./freshness.ts";
import { latestOfEach, receiptJournal, receipts, recentReceipts, type StoredReceipt, workTree } from "./receipt.ts";
import { withoutSideEffects, writesSince } from "./written.ts";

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

/** The gate's view of a tool's output, for files that are no newer than the last command. A later change is the user's. */
function significant(paths: string[], since: number, snapshot: Snapshot, lastCheck: number): string[] {
  if (paths.length === 0) return paths;
  const journals = sessionsSince(since)
    .filter(({ root }) => isWithin(root, snapshot.root))
    .map(({ journal }) => journal);
  const lastCommand = Math.max(lastCheck, ...journals.map((journal) => journal.last(commandLines)?.at ?? 0));
  const writes = journals.flatMap((journal) => writesSince(journal, since));
  const kept = new Set(withoutSideEffects(paths, snapshot, writes));
  return paths.filter((path) => kept.has(path) || (statOf(join(snapshot.root, path))?.mtimeMs ?? 0) > lastCommand);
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
  const snapshot = all.some(({ tree }) => tree) ? takeSnapshot(root, config) : undefined;
  const stateOf = (name: string | undefined, command: string, receipt: StoredReceipt | undefined): CheckState => {
    if (!receipt) return { name, command, state: "never run", receipt, changed: [] };
    const present = { root, config, tree: snapshot?.tree };
    const paths = changedSince(receipt, present);
    const code = snapshot ? significant(paths, receipt.began ?? receipt.at, snapshot, all[0]?.at ?? 0) : paths;
    const isStrict = config.gate.strict || (name !== undefined && requiredChecks(config, code).includes(name));
    const changed = isStrict ? code : withLogic(code, receipt, present);
    const state = receipt.outcome !== "passed" ? "failed" : changed.length > 0 ? "stale" : "fresh";
    return { name, command, state, receipt, changed };
  };
  const others = latestOfEach(
    all.filter(
      ({ name, kind, outcome, at }) => !name && kind !== "other" && outcome !== "unknown" && at > now() - 7 * DAY,
    ),
  );
  return [
    ...Object.entries(config.checks).map(([name, line]) => stateOf(name, line, latestRun(name, line, all))),
    ...others.slice(0, MOST_UNDECLARED).map((receipt) => stateOf(undefined, receipt.command, receipt)),
  ];
}

/** Whether a command line last passed, at or after a time: run by fable, or by an agent's shell, also amid others. */
export async function hasPassedSince(project: Project, line: string, since: number): Promise<boolean> {
  const journal = receiptJournal(project);
  const judged = journal
    .since(receipts, since)
    .filter(({ outcome }) => outcome !== "unknown")
    .map(({ at, key, outcome }) => ({ at, keys: [key], passed: outcome === "passed" }));
  const endings = [...journal.since(commandEndings, since), ...judged].sort((a, b) => a.at - b.at);
  const latest = (keys: readonly string[]): boolean =>
    endings.findLast((ending) => ending.keys.some((key) => keys.includes(key)))?.passed === true;
  const whole = lineKey(line);
  const parts = (await commandsOf(line, project.root))
    .filter((command) => command.decidesStatus && doesWork(command))
    .map(commandKey);
  return parts.length === 0 ? latest([whole]) : parts.every((part) => latest([whole, part]));
}

export function describeState({ state, changed, receipt }: CheckState): string {
  if (state === "fresh") return "passed on the code as it stands";
  if (state === "stale") return `passed, but is stale: ${counted(changed.length, "file")} changed since`;
  return receipt?.outcome === "empty" ? "ran no test" : state;
}
