const PASSES = "pass(?:ed|es|ing)?|success(?:es)?";
const FAILURES = "fail(?:ed|ures?|s|ing)?|errors?|errored";
/** `3 of 4 test suites passed`, `17/17 tests passed`. */
const SHARE = /\b(\d+)(?: (?:out )?of |\/)(\d+) (?:tests?|specs?|examples?|assertions?)\b.* passed/i;

/** The numbers beside these words. One line puts them all on the same side: `4 passed 0 failed` or `PASS 4 FAIL 0`. */
function counts(line: string, words: string): number[] {
  const labelsLead = /\d\W*$/.test(line);
  const pattern = labelsLead ? `\\b(?:${words})[ :=]+(\\d+)\\b` : `\\b(\\d+) (?:tests? )?(?:${words})\\b`;
  return [...line.matchAll(new RegExp(pattern, "gi"))].map(([, count]) => Number(count));
}

/** What a line says, if it weighs passes against failures or against a total, in whatever layout. */
export function readTally(line: string): "passed" | "failed" | undefined {
  const [, passed, total] = SHARE.exec(line) ?? [];
  const passes = passed === undefined ? counts(line, PASSES) : [Number(passed)];
  const failures = passed === undefined ? counts(line, FAILURES) : [Number(total) - Number(passed)];
  if (passes.length === 0 || failures.length === 0) return undefined;
  if (failures.some((count) => count > 0)) return "failed";
  return passes.some((count) => count > 0) ? "passed" : undefined;
}
