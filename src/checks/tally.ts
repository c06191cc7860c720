import { TEST_TITLE } from "./summaries.ts";

const PASSES = "pass(?:ed|es|ing)?|success(?:es|ful)?";
const FAILURES = "fail(?:ed|ures?|s|ing)?|errors?|errored";
/** `3 of 4 test suites passed`, `17/17 tests passed`, `42 of 42 SUCCESS`. */
const SHARE = /\b(\d+)(?: (?:out )?of |\/)(\d+) (?:(?:tests?|specs?|examples?|assertions?)\b.* passed|passed|success)/i;
/** What runners print after their verdict: a time, a seed, or the use of a cache. */
const FOOTNOTE = /^(?:time|duration|elapsed|(?:done|finished) in|took|(?:randomized with )?seed|cached)\b.*\d/i;

interface Tally {
  readonly verdict: "passed" | "failed";
  readonly line: string;
}

/** The numbers beside these words. One line puts them all on the same side: `4 passed 0 failed` or `PASS 4 FAIL 0`. */
function counts(line: string, words: string): number[] {
  const labelsLead = /\d\W*$/.test(line);
  const pattern = labelsLead ? `\\b(?:${words})[ :=]+(\\d+)\\b` : `\\b(\\d+) (?:tests? )?(?:${words})\\b`;
  return [...line.matchAll(new RegExp(pattern, "gi"))].map(([, count]) => Number(count));
}

/** A total, and no number that differs from it: `6 successful, 6 total`. */
function isWholeTotal(line: string): boolean {
  return /\btotal\b/i.test(line) && new Set(line.match(/\d+/g)).size === 1;
}

/** What a line says, if it sets passes against failures or against a total, in whatever layout. */
function verdictOf(line: string): Tally["verdict"] | undefined {
  const [, passed, total] = SHARE.exec(line) ?? [];
  const passes = passed === undefined ? counts(line, PASSES) : [Number(passed)];
  const failures = passed === undefined ? counts(line, FAILURES) : [Number(total) - Number(passed)];
  if (passes.length === 0 || (failures.length === 0 && !isWholeTotal(line))) return undefined;
  if (failures.some((count) => count > 0)) return "failed";
  return passes.some((count) => count > 0) ? "passed" : undefined;
}

/** A summary in a format that no pattern knows is trusted only as the output's last word, footnotes aside. */
export function closingTally(lines: readonly string[]): Tally | undefined {
  const line = lines.findLast((each) => !FOOTNOTE.test(each) || verdictOf(each)) ?? "";
  const verdict = TEST_TITLE.test(line) ? undefined : verdictOf(line);
  return verdict && { verdict, line };
}
