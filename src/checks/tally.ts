import { TEST_TITLE } from "./summaries.ts";

const PASSES = "pass(?:ed|es|ing)?|success(?:es|ful)?|succeeded";
const SKIPS = "skip(?:ped|s)?|pending|excluded(?!\\))|incomplete";
const CLOSING_LINES = 12;
const FAILURES = "fail(?:ed|ures?|s|ing)?|errors?|errored";
/** `3 of 4 test suites passed`, `17/17 tests passed`, `42 of 42 SUCCESS`. */
const SHARE = /\b(\d+)(?: (?:out )?of |\/)(\d+) (?:(?:tests?|specs?|examples?|assertions?)\b.* passed|passed|success)/i;
/** What runners print after their verdict: a time, a seed, or the use of a cache. */
const FOOTNOTE =
  /^(?:time|wall|real|user|sys|duration|elapsed|(?:done|finished) in|took|(?:randomized with )?seed|cached)\b.*\d/i;

interface Tally {
  readonly verdict: "passed" | "failed";
  readonly line: string;
}

/** The numbers beside these words. One line puts them all on the same side: `4 passed 0 failed` or `PASS 4 FAIL 0`. */
function counts(line: string, words: string): number[] {
  const labelsLead = /^[^(]*\d\W*$|\b(?:Passed|Failures|failed|failures|errors|skipped)(?:=|: +)\d/.test(line);
  const pattern = labelsLead ? `\\b(?:${words})[ :=(]+(\\d+)\\b` : `\\b(\\d+) (?:tests? )?(?:${words})\\b`;
  return [...line.matchAll(new RegExp(pattern, "gi"))].map(([, count]) => Number(count));
}

/** A total, and no number that differs from it: `6 successful, 6 total`. */
function isWholeTotal(line: string): boolean {
  return /\btotal\b/i.test(line) && new Set(line.match(/\d+/g)).size === 1;
}

/** What a line says, if it sets passes against failures or against a total, in whatever layout. */
function verdictOf(line: string): Tally["verdict"] | undefined {
  const [, passed, total] = SHARE.exec(line) ?? [];
  if (passed !== undefined && /skip/i.test(line)) return undefined;
  const passes = passed === undefined ? counts(line, PASSES) : [Number(passed)];
  const failures = passed === undefined ? counts(line, FAILURES) : [Number(total) - Number(passed)];
  if (passes.length === 0 || (failures.length === 0 && !isWholeTotal(line))) return undefined;
  if (failures.some((count) => count > 0)) return "failed";
  return passes.some((count) => count > 0) ? "passed" : undefined;
}

/** A summary in a format that no pattern knows is trusted only as the output's last word, footnotes aside. */
export function closingTally(lines: readonly string[]): Tally | undefined {
  const last = lines.slice(-CLOSING_LINES).filter((line) => !TEST_TITLE.test(line));
  const line = last.findLast(verdictOf) ?? "";
  const verdict = verdictOf(line);
  const after = lines.slice(lines.lastIndexOf(line) + 1);
  // A list of the failures may follow their count.
  const isLastWord =
    after.every((each) => FOOTNOTE.test(each)) ||
    (verdict === "failed" && /^fail/i.test(after.find((each) => !FOOTNOTE.test(each)) ?? ""));
  return verdict && isLastWord ? { verdict, line } : undefined;
}

export interface TestCounts {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

/** Lines that count files or suites, or one class of a run whose total follows. */
const COUNTS_OTHER_THINGS = /^(?:Test (?:Files|Suites)|Snapshots|Tasks)\b|Time elapsed|^Ran \d+ tests? across/;
const TOTAL =
  /^(?:\[\w+\] )?(?:Ran |Executed |\S* ?Test run with |OK \(|Tests(?: run)?: )?(\d+)(?: (?:tests?|examples?|runs|specs?)\b|, )/;

/** The tests that summary lines count, summed. Some runners give only a total, and what did not pass. */
export function countTests(summaries: readonly string[]): TestCounts | undefined {
  // XCTest sums up each suite, and then all of them.
  const grandTotal = summaries.findLastIndex((line) => line.startsWith("Executed "));
  const isSubtotal = (line: string, at: number): boolean => at < grandTotal && line.startsWith("Executed ");
  const lines = summaries.filter((line, at) => !COUNTS_OTHER_THINGS.test(line) && !isSubtotal(line, at));
  const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
  const all = (words: string): number[] => lines.flatMap((line) => counts(line, words));
  const failed = sum(all(FAILURES));
  const skipped = sum(all(SKIPS));
  const passes = all(PASSES);
  if (passes.length > 0) return { passed: sum(passes), failed, skipped };
  const totals = lines.flatMap((line) => TOTAL.exec(line)?.[1] ?? []).map(Number);
  if (totals.length === 0) return undefined;
  return { passed: Math.max(0, sum(totals) - failed - skipped), failed, skipped };
}
