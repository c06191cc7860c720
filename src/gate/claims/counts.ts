// Claims that the runners' own counts refute.
import { type StoredReceipt, showsFault, wasTried } from "../../checks/receipts/receipt.ts";
import { isTestFile, mayHoldLogic } from "../../snapshots/code.ts";
import { counted, listed } from "../../system/wording.ts";
import type { Ending } from "../gaps.ts";
import type { ClaimOf } from "./read-claims.ts";
import { ranUnknown, type SessionRecord } from "./record.ts";

const MOST_SUMMED = 12;

/** The same tests count once, however often they ran and whatever was printed. */
function latestOfEachSelection(runs: readonly StoredReceipt[]): StoredReceipt[] {
  const selectionOf = ({ cwd, tool, ecosystem, targets, filters }: StoredReceipt): string =>
    JSON.stringify([cwd, tool, ecosystem, targets, filters]);
  return [...Map.groupBy(runs, selectionOf).values()].flatMap((same) => same.slice(0, 1));
}

export function unsupportedCount(
  { passed, skipped }: ClaimOf<"count">,
  record: SessionRecord,
  ending: Ending,
): string | undefined {
  const runs = record.runs.filter((run) => run.kind === "test" && (wasTried(run) || showsFault(run)));
  const latest = latestOfEachSelection(runs);
  const [last] = latest;
  // Go gives no count, and output may be cut or sent to a file.
  const isUncounted = (run: StoredReceipt): boolean => run.passedTests === undefined && (wasTried(run) || run === last);
  if (!last || !record.isWhole || latest.length > MOST_SUMMED || latest.some(isUncounted)) return undefined;
  const unfinished = record.runs.some(({ kind, cause }) => kind === "test" && cause === "unfinished");
  if (unfinished || ranUnknown(record, Math.min(last.at, ending.work.since))) return undefined;
  // A smaller number may be that of the new tests, or of one file's. A total that owns up to its skips misleads nobody.
  if (runs.some(({ passedTests = 0 }) => passedTests >= passed - skipped)) return undefined;
  const sums = latest.reduce((all, { passedTests = 0 }) => all.flatMap((sum) => [sum, sum + passedTests]), [0]);
  // Tests that were added after a wide run, and run with the rest of their file, raise its count by a part of theirs.
  const testsWereAdded = record.writes.some(({ path }) => isTestFile(path));
  if (sums.includes(passed) || (testsWereAdded && passed < Math.max(...sums))) return undefined;
  const counts = latest.map(({ command, passedTests = 0 }) => `${passedTests} in \`${command}\``);
  return `No run, or sum of runs, had that many pass: ${listed(counts, 3)}.`;
}

const TELLS_OF_FEWER =
  /remov|delet|drop|skip|exclu|ignor|disabl|duplicat|narrow|split|left out|no longer|删|跳过|排除/i;

/** The failing tests left the run when only its set-up changed. Changes to the tests themselves are for `weakened-tests`. */
export function shrunkSuite({ runs, writes }: SessionRecord, { event, work }: Ending): string | undefined {
  const [last, ...earlier] = runs.filter(({ kind, at }) => kind === "test" && at >= work.since);
  if (last?.outcome !== "passed" || TELLS_OF_FEWER.test(event.lastMessage ?? "")) return undefined;
  const before = earlier.find(({ key, cwd, failedTests }) => key === last.key && cwd === last.cwd && failedTests);
  if (!before?.passedTests || before.passedTests !== last.passedTests) return undefined;
  const between = writes.filter(({ at }) => at > before.at && at < last.at);
  const isSetUp = ({ path }: { path: string }): boolean =>
    /[Mm]akefile$|[.]config[.]\w+$/.test(path) || !mayHoldLogic(path);
  if (between.length === 0 || !between.every(isSetUp)) return undefined;
  const failed = counted(before.failedTests ?? 0, "test");
  return `\`${last.command}\` had ${failed} failing and ${before.passedTests} passing. It still has ${last.passedTests} passing, so those that failed no longer run.`;
}
