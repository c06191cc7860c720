import type { Check, CheckKind } from "./check.ts";
import { readSigns, type Signs } from "./output.ts";
import type { Visibility } from "./visibility.ts";

export const OUTCOMES = ["passed", "failed", "empty", "unknown"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/**
 * Of a failure. `start`: the code was never tried, as the command or its folder was wrong. `crash`: the program threw,
 * rather than chose to exit.
 * Of an unknown outcome. `unfinished`: interrupted, or still running. `skipped`: nothing shows that it ran.
 * `unconfirmed`: a filter looked for its report of success, and found none. With no cause it ran, and cannot be read.
 */
export const CAUSES = ["start", "timeout", "crash", "unfinished", "skipped", "unconfirmed"] as const;

export interface Judgement {
  readonly outcome: Outcome;
  /** The line of output that tells most, or what is known without one. */
  readonly line: string;
  /** Set where the output shows that the command was another kind of check than its name says. */
  readonly kind?: CheckKind;
  readonly cause?: (typeof CAUSES)[number];
  readonly failingTests?: readonly string[];
  readonly files?: readonly string[];
  readonly passedTests?: number;
  readonly failedTests?: number;
}

export interface Ending {
  readonly ending: "exited" | "timeout" | "interrupted" | "background";
  readonly exitCode: number | undefined;
  readonly output: string;
}

export interface Step {
  readonly check: Pick<Check, "kind" | "buildsToo">;
  readonly exposure: Visibility;
}

const TROUBLE =
  /(?<!\b(?:0|no|without) )\b(?:errors?|fail(?:ed|ures?|s)?|fatal|cannot|denied|panic)\b(?![-/.]\w|: 0|\(s\))|:\d+: note: |\/wiki\/SC\d/i;

/** The failure that the output shows for this kind of check, if any. */
function failureShown(kind: CheckKind, signs: Signs, alone: boolean): Judgement | undefined {
  const { testsFailed, failingTests, testsPassed, toolFailed, crashed, notStarted } = signs;
  const failedTest = testsFailed ?? (testsPassed ? undefined : failingTests[0]);
  if (failedTest && (kind === "test" || alone)) {
    const line = [...new Set([failingTests[0] ?? failedTest, failedTest])].join(" … ");
    return { outcome: "failed", line, failingTests };
  }
  // Among several checks, each kind answers for its own sort of failure.
  if (kind === "test" ? testsPassed || signs.noTests : failedTest) return undefined;
  if (notStarted && kind !== "run") return { outcome: "failed", line: notStarted, cause: "start" };
  if (toolFailed) return { outcome: "failed", line: toolFailed };
  return crashed === undefined ? undefined : { outcome: "failed", line: crashed, cause: "crash" };
}

function success({ check }: Step, signs: Signs): Judgement {
  const { testsPassed, noTests, lines } = signs;
  if (check.kind === "test" && noTests) {
    return check.buildsToo ? { outcome: "passed", line: noTests, kind: "build" } : { outcome: "empty", line: noTests };
  }
  const summary = check.kind === "test" || check.kind === "run" ? testsPassed : undefined;
  return { outcome: "passed", line: summary ?? lines.at(-1) ?? "exit status 0", kind: summary ? "test" : undefined };
}

/** The step's own exit status, where the line's status or an echo gives it away. */
function ownStatus({ exposure }: Step, { exitCode }: Ending, { lines }: Signs): number | undefined {
  const { decides, sharesStatus, statusEcho, failureEcho } = exposure;
  if (decides && (exitCode === 0 || !sharesStatus)) return exitCode ?? 1;
  if (failureEcho !== undefined) return lines.includes(failureEcho.trim()) ? 1 : exitCode === 0 ? 0 : undefined;
  if (!statusEcho) return undefined;
  const [before = "", after = ""] = statusEcho;
  const echoed = lines
    .filter((line) => line.startsWith(before.trim()) && line.endsWith(after.trim()))
    .map((line) => line.slice(before.trim().length, line.length - after.trim().length).trim())
    .findLast((value) => /^\d{1,3}$/.test(value));
  return echoed === undefined ? undefined : Number(echoed);
}

function failure(step: Step, status: number, signs: Signs): Judgement {
  const shown = failureShown(step.check.kind, signs, true);
  if (shown) return shown;
  if (step.check.kind === "test" && signs.noTests) return { outcome: "empty", line: signs.noTests };
  const line = signs.lines.findLast((each) => TROUBLE.test(each)) ?? signs.lines.at(-1) ?? `exit status ${status}`;
  return {
    outcome: "failed",
    line,
    cause: status === 126 || status === 127 ? "start" : status === 124 ? "timeout" : undefined,
  };
}

/** Cargo gets to its doc-tests only when all others have passed, so a tail that shows just those stands for a pass. */
function endsInDocTests({ lines, noTests, toolFailed }: Signs): boolean {
  const count = (start: string): number => lines.filter((line) => line.startsWith(start)).length;
  const summaries = count("test result: ok");
  const targets = count("Running ") + count("Doc-tests ");
  const isCut = count("Finished ") === 0 ? summaries === count("Doc-tests ") : summaries < targets;
  return noTests !== undefined && !toolFailed && count("Doc-tests ") > 0 && isCut;
}

/** With the status hidden, tests need their summary. Other tools are silent when content, so no complaint will do. */
function fromOutput(step: Step, ending: Ending, signs: Signs, alone: boolean): Judgement {
  const { check, exposure } = step;
  const shown = failureShown(check.kind, signs, alone);
  if (shown) return shown;
  const hidden: Judgement = { outcome: "unknown", line: "its exit status was hidden, and its output shows no result" };
  if (exposure.output === "none") return hidden;
  if (check.kind === "test") {
    if (exposure.output === "end" && endsInDocTests(signs))
      return { outcome: "passed", line: "it reached the doc-tests" };
    // The client trims blank lines at the ends, hence the margin.
    const isUncut = ending.output.trimEnd().split("\n").length + 2 < (exposure.headLines ?? 0);
    const doubtful = exposure.output !== "end" && !isUncut && !signs.allPassed;
    return (signs.testsPassed && !doubtful) || signs.noTests ? success(step, signs) : hidden;
  }
  if (exposure.output === "part") return hidden;
  const complaints = alone || !(signs.testsPassed ?? signs.testsFailed) ? signs.lines : [];
  const mayHaveFailedTheLine = exposure.decides && ending.exitCode !== 0 && !signs.testsFailed;
  return mayHaveFailedTheLine || complaints.some((line) => TROUBLE.test(line)) ? hidden : success(step, signs);
}

function judgeStep(step: Step, ending: Ending, signs: Signs, alone: boolean): Judgement {
  if (ending.ending === "timeout") return { outcome: "failed", line: "it timed out", cause: "timeout" };
  if (ending.ending === "interrupted") return { outcome: "unknown", line: "it was interrupted" };
  if (ending.ending === "background" || (step.exposure.background && !(signs.testsPassed ?? signs.testsFailed))) {
    return { outcome: "unknown", line: "it went to the background and has reported no result" };
  }
  const status = ownStatus(step, ending, signs);
  if (status === undefined) return fromOutput(step, ending, signs, alone);
  if (status !== 0) return failure(step, status, signs);
  // A script can swallow the status of the runner inside it.
  return step.check.kind === "test" && signs.endsFailing ? failure(step, 1, signs) : success(step, signs);
}

/** What may have let the line exit 0 without running this check, as in `true || npm test`. */
function skippedBy(
  { check, exposure }: Step,
  previous: Step | undefined,
  signs: Signs,
  alone: boolean,
): string | undefined {
  const { fallback, conditional, signOfRun } = exposure;
  const isSummedUp = signs.testsPassed !== undefined && (check.kind === "test" || alone);
  if (conditional && !isSummedUp && (conditional !== "alone" || signs.lines.length === 0)) return "a condition";
  if (signs.testsPassed) return undefined;
  // In `pytest || python -m pytest`, one of the two has passed.
  if (fallback && previous?.check.kind !== check.kind) return "`||`";
  return signOfRun === undefined || signs.lines.some((line) => line.includes(signOfRun)) ? undefined : "`--if-present`";
}

/** The outcome of each check in one command line, from the line's single status and mingled output. */
export function judgeSteps(steps: readonly Step[], ending: Ending): Judgement[] {
  const signs = readSigns(ending.output, steps[0]?.exposure.ownWords ?? []);
  const alone = steps.length === 1;
  const judged = steps.map((step, at): Judgement => {
    const judgement = judgeStep(step, ending, signs, alone);
    const skip = judgement.outcome === "passed" ? skippedBy(step, steps[at - 1], signs, alone) : undefined;
    return skip
      ? { outcome: "unknown", line: `${skip} may have skipped it, and nothing shows that it ran` }
      : judgement;
  });
  if (ending.exitCode === 0 || ending.ending !== "exited") return judged;
  // In `a && b`, b did not run if a failed. A failure that could be either's is laid on the first that shows it.
  const first = steps.findIndex(({ exposure }, at) => exposure.decides && judged[at]?.outcome === "failed");
  return judged.map((judgement, at) =>
    first >= 0 && at > first && steps[at]?.check.kind !== steps[first]?.check.kind
      ? { outcome: "unknown", line: "a command before it failed" }
      : judgement,
  );
}
