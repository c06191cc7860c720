// Claims that the runners' own counts refute.
import { type StoredReceipt, showsFault, wasTried } from "../../checks/receipts/receipt.ts";
import { isTestFile, mayHoldLogic } from "../../snapshots/code.ts";
import { readTail, statOf } from "../../system/files.ts";
import { counted, listed } from "../../system/wording.ts";
import type { Ending } from "../gaps.ts";
import type { ClaimOf } from "./read-claims.ts";
import { ranUnknown, type SessionRecord } from "./record.ts";
import { neverRan } from "./steps.ts";

const MOST_SUMMED = 12;
const MOST_SEARCHED = 4 * 1024 * 1024;

/** The same tests count once, however often they ran and whatever was printed. */
function latestOfEachSelection(runs: readonly StoredReceipt[]): StoredReceipt[] {
  const selectionOf = ({ cwd, tool, ecosystem, targets, filters }: StoredReceipt): string =>
    JSON.stringify([cwd, tool, ecosystem, targets, filters]);
  return [...Map.groupBy(runs, selectionOf).values()].flatMap((same) => same.slice(0, 1));
}

/** The agent may be passing on a count from a prompt, a hand-over note or a pull request. Only the transcript tells. */
function mayHaveRead(count: number, { event: { transcriptPath } }: Ending): boolean {
  const transcript = transcriptPath && readTail(transcriptPath, MOST_SEARCHED);
  if (!transcript || (statOf(transcriptPath)?.size ?? 0) > MOST_SEARCHED) return true;
  const beside = new RegExp(
    `(?<!\\d)${count}(?!\\d)[^"]{0,30}(?:test|pass|spec)|(?:test|pass)[^"]{0,30}\\b${count}\\b`,
    "i",
  );
  return transcript.split("\n").some((row) => !row.includes('"role":"assistant"') && beside.test(row));
}

export function unsupportedCount(
  { passed, skipped, words }: ClaimOf<"count">,
  record: SessionRecord,
  ending: Ending,
): string | undefined {
  const noRun =
    /\ball\b/i.test(words) && neverRan({ type: "ran", step: "test", words, justNow: false }, record, ending);
  if (noRun) return mayHaveRead(passed, ending) ? undefined : noRun;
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
  // Some runners, such as unittest and RSpec, give one total that takes in the skipped tests, and call that a success.
  const isRunnersTotal = ({ outcome, line }: StoredReceipt): boolean =>
    outcome === "passed" && !/pass/i.test(line) && /\d+/.exec(line)?.[0] === `${passed}`;
  if (runs.some(isRunnersTotal)) return undefined;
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
