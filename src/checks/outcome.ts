import type { Check, CheckKind } from "./check.ts";
import { readHookRun } from "./git-steps.ts";
import { anyOf, filesNamedIn, linesOf, readSigns, type Signs } from "./output.ts";
import {
  LOCATED,
  NO_SUCH_FOLDER,
  PARTLY_EMPTY,
  PLAINLY_FAILED,
  RETRIED,
  SOME_FAILED,
  TASK_FAILED,
} from "./summaries.ts";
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
  readonly check: Pick<Check, "kind" | "buildsToo" | "tool" | "via">;
  readonly exposure: Visibility;
}

/** One check of a line, with all that the line printed. */
interface Trial extends Step {
  readonly signs: Signs;
  readonly exitCode: number | undefined;
  readonly output: string;
  /** Also those that the line echoes. */
  readonly printed: readonly string[];
  /** It is the line's only check, and its only one of its kind. */
  readonly alone: boolean;
  readonly aloneOfKind: boolean;
}

const TROUBLE =
  /(?<!\b(?:0|no|without) )\b(?:errors?|fail(?:ed|ures?|s)?|fatal|cannot|denied|panic|killed|terminated|timed out)\b(?![-/.]\w|: 0|\(s\))|:\d+: note: |\/wiki\/SC\d/i;
const REFUSED =
  /Failed to connect|Connection ?refused|Couldn't connect|Could not resolve host|actively refused|^(?:[\w ]+[:= ] ?)?000$/i;
const SERVER_ERROR =
  /^(?:< )?HTTP\/[\d.]+ 5\d\d|returned error: 5\d\d|\bInternal Server Error\b|^(?:HTTP|status|code)[:= ]+5\d\d$/i;

function unknown(line: string, cause?: Judgement["cause"]): Judgement {
  return { outcome: "unknown", line, cause };
}

function neverStarted(line: string): Judgement {
  return { outcome: "failed", line, cause: "start" };
}

const UNREADABLE = unknown("its exit status was hidden, and its output shows no result");
/** It never ran, so it leaves no receipt. */
export const PRECEDED = unknown("a command before it failed", "skipped");

function isAbout(programs: readonly string[] | undefined, line: string): boolean {
  const names = (program: string): boolean =>
    line.startsWith(`${program}: `) ||
    line.endsWith(` ${program}: command not found`) ||
    line.endsWith(`not found: ${program}`);
  return programs?.filter(Boolean).some(names) ?? false;
}

/** Whether `head` or `tail` may have cut the output. The client trims blank lines at the ends, hence the margin. */
function isCut({ exposure, output }: Trial, kept: number | undefined): boolean {
  if (kept === undefined) return false;
  const next = exposure.nextEcho === undefined ? -1 : `\n${output}`.lastIndexOf(`\n${exposure.nextEcho}`);
  const own = next < 0 ? output : output.slice(0, next);
  return own.trimEnd().split("\n").length + (exposure.picks === undefined ? 2 : 0) >= kept;
}

/** The line failed, and its last words are those of a program that comes before this check. */
function wasPreceded({ exposure, signs, exitCode }: Trial): boolean {
  return Boolean(exitCode) && isAbout(exposure.earlier, signs.lines.at(-1) ?? "");
}

/** A complaint about the command itself, unless the output also shows that it got to the code. */
function startFailure({ check, exposure, signs }: Trial): Judgement | undefined {
  const others = [...(exposure.earlier ?? []), ...(exposure.later ?? [])];
  const line = signs.notStarted.find((each) => !isAbout(others, each));
  // A program that rejects an option may be doing just what is being tried.
  if (line === undefined || (check.kind === "run" && !/not found|No such file|can't open|main module/.test(line)))
    return undefined;
  const setUpOnly = (each: string): boolean => /^FAIL$|\[setup failed\]$/.test(each);
  const gotThere =
    signs.failingTests.some((each) => !setUpOnly(each)) ||
    (signs.counts?.failed ?? 0) > 0 ||
    signs.lines.some((each) => LOCATED.test(each));
  return gotThere || (check.kind === "test" && signs.testsPassed) ? undefined : neverStarted(line);
}

/** The failure that the output shows for this check, if any. `isOwn`: its status says that it failed. */
function failureShown(trial: Trial, isOwn: boolean): Judgement | undefined {
  const { check, exposure, signs } = trial;
  const { testsFailed, failingTests, testsPassed, runFailed, toolFailed, crashed } = signs;
  const notStarted = startFailure(trial);
  if (notStarted) return notStarted;
  const alone = isOwn || trial.alone;
  // Builds use these marks for decoration.
  const named =
    check.kind === "test" && !testsPassed ? failingTests.find((line) => isOwn || !line.startsWith("●")) : undefined;
  const failedTest = testsFailed ?? runFailed ?? named;
  if (failedTest && (check.kind === "test" || alone)) {
    const line = [...new Set([failingTests[0] ?? failedTest, failedTest])].join(" … ");
    return { outcome: "failed", line, failingTests };
  }
  // A script can go on to fail after its tests have passed.
  const taskFailed = alone && check.tool === undefined ? signs.lines.find((line) => TASK_FAILED.test(line)) : undefined;
  // Among several checks, each kind answers for its own sort of failure.
  if (check.kind === "test" ? (testsPassed && !taskFailed) || signs.noTests : failedTest) return undefined;
  if (toolFailed) return { outcome: "failed", line: toolFailed };
  const hasCompany = (exposure.earlier?.length ?? 0) + (exposure.later?.length ?? 0) > 0;
  if (crashed === undefined || (hasCompany && !isOwn && check.kind !== "run")) return undefined;
  return { outcome: "failed", line: crashed, cause: "crash" };
}

/** Go calls a package `ok` whose tests were all skipped. */
function skippedEveryTest(trial: Trial): string | undefined {
  const { exposure, signs } = trial;
  const isWhole = !isCut(trial, exposure.headLines ?? exposure.tailLines) && !exposure.picks && !exposure.drops;
  const anyPassed = signs.lines.some((line) => line.startsWith("--- PASS"));
  return isWhole && !anyPassed ? signs.lines.find((line) => line.startsWith("--- SKIP")) : undefined;
}

function success(trial: Trial): Judgement {
  const { check, exposure, signs } = trial;
  const noTests = check.kind === "test" ? (signs.noTests ?? skippedEveryTest(trial)) : undefined;
  if (noTests) {
    if (check.buildsToo) return { outcome: "passed", line: noTests, kind: "build" };
    const sawPart = PARTLY_EMPTY.test(noTests) && isCut(trial, exposure.headLines ?? exposure.tailLines);
    return sawPart ? UNREADABLE : { outcome: "empty", line: noTests };
  }
  const summary = check.kind === "test" || (check.kind === "run" && trial.alone) ? signs.testsPassed : undefined;
  return {
    outcome: "passed",
    line: summary ?? signs.lines.at(-1) ?? "exit status 0",
    kind: summary ? "test" : undefined,
  };
}

/** The step's own exit status, where the line's status or an echo gives it away. */
function ownStatus({ exposure, exitCode, printed }: Trial): number | undefined {
  const { decides, sharesStatus, lastProgram, statusEcho, failureEcho, successEcho } = exposure;
  if (successEcho !== undefined && printed.includes(successEcho.trim())) return 0;
  if (decides && (exitCode === 0 || !sharesStatus)) return exitCode ?? 1;
  if (lastProgram && exitCode) return exitCode;
  if (failureEcho !== undefined) return printed.includes(failureEcho.trim()) ? 1 : exitCode === 0 ? 0 : undefined;
  if (!statusEcho) return undefined;
  const [before = "", after = ""] = statusEcho;
  const echoed = printed
    .filter((line) => line.startsWith(before.trim()) && line.endsWith(after.trim()))
    .map((line) => line.slice(before.trim().length, line.length - after.trim().length).trim())
    .findLast((value) => /^\d{1,3}$/.test(value));
  return echoed === undefined ? undefined : Number(echoed);
}

function failure(trial: Trial, status: number): Judgement {
  const { lines, noTests } = trial.signs;
  const shown = failureShown(trial, true);
  if (shown) return shown;
  if (trial.check.kind === "test" && noTests) return { outcome: "empty", line: noTests };
  if (wasPreceded(trial)) return PRECEDED;
  const line = lines.findLast((each) => TROUBLE.test(each)) ?? lines.at(-1) ?? `exit status ${status}`;
  return status === 126 || status === 127
    ? neverStarted(line)
    : { outcome: "failed", line, cause: status === 124 ? "timeout" : undefined };
}

/** A script can swallow the status of the runner inside it. A runner's own status is overruled only by its last word. */
function swallowedFailure({ check, signs, aloneOfKind }: Trial): string | undefined {
  const { lines, testsFailed, testsPassed, endsFailing } = signs;
  if (check.kind !== "test") return undefined;
  if (endsFailing) return testsFailed;
  if (check.tool !== undefined || !aloneOfKind || lines.some((line) => RETRIED.test(line))) return undefined;
  const isLogLine =
    testsFailed !== undefined && SOME_FAILED.test(testsFailed) && !/pass|total|^\d+ fail| in \d/i.test(testsFailed);
  if (testsFailed !== undefined && !isLogLine) return testsFailed;
  // Where a runner has counted and found no failure, such a line is a test's own output.
  return testsPassed && signs.counts ? undefined : lines.find(anyOf([PLAINLY_FAILED]));
}

/** Cargo gets to its doc-tests only when all others have passed, so a tail that shows just those stands for a pass. */
function endsInDocTests({ lines, noTests, toolFailed }: Signs): boolean {
  const count = (start: string): number => lines.filter((line) => line.startsWith(start)).length;
  const summaries = count("test result: ok");
  const targets = count("Running ") + count("Doc-tests ");
  const isPart = count("Finished ") === 0 ? summaries === count("Doc-tests ") : summaries < targets;
  return noTests !== undefined && !toolFailed && count("Doc-tests ") > 0 && isPart;
}

/** Whether a failing run would have left a line in the output, so that no news is good news. */
function failureWouldShow({ check, exposure: { picks, drops, failsAloud }, signs }: Trial): boolean {
  if (picks === undefined)
    return /\bok\b|pass/i.test(drops ?? "") || (failsAloud === true && !check.tool && signs.lines.length > 0);
  // Go prints FAIL for whatever goes wrong with a package. Other runners call some of it an error.
  return check.tool === "go test" ? /FAIL|-\w*i\w* .*fail/.test(picks) : /fail/i.test(picks) && /error/i.test(picks);
}

/** With the status hidden, tests need their summary, or a filter through which a failure would have come. */
function testsFromOutput(trial: Trial, showsFailures: boolean, isCalm: boolean): Judgement {
  const { check, exposure, signs } = trial;
  if (showsFailures && endsInDocTests(signs)) return { outcome: "passed", line: "it reached the doc-tests" };
  if (signs.noTests || (signs.testsPassed && (showsFailures || signs.allPassed))) return success(trial);
  if (signs.testsPassed) return UNREADABLE;
  // Without `-v`, Go says `ok` and not PASS.
  const asksForPass = check.tool === "go test" ? /\bok\b/ : /pass|\bok\b|test result|Tests|total/i;
  if (asksForPass.test(exposure.picks ?? "") && exposure.output !== "none" && !isCut(trial, exposure.headLines)) {
    return unknown("a filter looked for its summary, and found none", "unconfirmed");
  }
  if (!showsFailures || !isCalm || !failureWouldShow(trial)) return UNREADABLE;
  return {
    outcome: "passed",
    line: "a failure would have shown, and none did",
    kind: check.buildsToo ? "build" : undefined,
  };
}

function fromOutput(trial: Trial): Judgement {
  const { check, exposure, signs, exitCode, alone } = trial;
  const shown = failureShown(trial, false);
  if (shown) return shown;
  const isSummedUp = (signs.testsPassed ?? signs.testsFailed) !== undefined;
  // Its filters cannot fail the line, so something before it did.
  const lineFailedFirst = Boolean(exitCode) && !exposure.sharesStatus;
  if (wasPreceded(trial)) return PRECEDED;
  if (lineFailedFirst && !(check.kind === "test" && isSummedUp)) {
    return exposure.earlier?.length ? PRECEDED : failure(trial, exitCode ?? 1);
  }
  const isCalm = !signs.lines.some(anyOf([TROUBLE]));
  const { output, headLines } = exposure;
  if (check.kind === "test") {
    return testsFromOutput(
      trial,
      output === "end" || (output === "start" && !isCut(trial, headLines)),
      isCalm && !(exposure.decides && exitCode),
    );
  }
  // Other tools are silent when content, so no complaint will do.
  if (output === "none" || output === "part") return UNREADABLE;
  const mayHaveFailedTheLine = exposure.decides && exitCode !== 0 && !signs.testsFailed;
  return mayHaveFailedTheLine || (!isCalm && (alone || !isSummedUp)) ? UNREADABLE : success(trial);
}

/** An answer of any kind but a server error shows the program at work: a 404 or a 401 may be what was wanted. */
function judgeRequest(trial: Trial, status: number | undefined): Judgement {
  const { lines } = trial.signs;
  const refusal = lines.find((line) => REFUSED.test(line));
  if (refusal !== undefined || status === 7) return neverStarted(refusal ?? "nothing listens at that address");
  const error = lines.findLast((line) => SERVER_ERROR.test(line));
  if (error !== undefined) return { outcome: "failed", line: error };
  if (status === 0) return { outcome: "passed", line: "the server answered" };
  return lines.length > 0 ? UNREADABLE : unknown("nothing shows that the server answered", "unconfirmed");
}

function judgeTrial(trial: Trial): Judgement {
  const { check, exposure, signs } = trial;
  const missed = signs.lines.find(
    (line) =>
      NO_SUCH_FOLDER.test(line) && exposure.folders?.some((folder) => line.includes(folder.replace(/^\.[/\\]/, ""))),
  );
  if (missed !== undefined) {
    const ranAnyway = check.kind === "test" && signs.testsPassed !== undefined;
    return (
      failureShown(trial, false) ?? (ranAnyway ? unknown(`it ran in another folder: ${missed}`) : neverStarted(missed))
    );
  }
  if (check.via === "git-hook") return readHookRun(trial.output) ?? UNREADABLE;
  const status = ownStatus(trial);
  if (check.via === "request") return judgeRequest(trial, status);
  if (status === undefined) return fromOutput(trial);
  if (status !== 0) return failure(trial, status);
  const swallowed = swallowedFailure(trial);
  if (swallowed === undefined) return success(trial);
  return { outcome: "failed", line: `${swallowed} … though it exited 0`, failingTests: signs.failingTests };
}

/** What may have let the line exit 0 without running this check, as in `true || npm test`. */
function skippedBy({ check, exposure, signs, alone }: Trial, previous: Step | undefined): string | undefined {
  const { fallback, conditional, signOfRun } = exposure;
  const isSummedUp = signs.testsPassed !== undefined && (check.kind === "test" || alone);
  if (conditional && !isSummedUp && (conditional !== "alone" || signs.lines.length === 0)) return "a condition";
  if (signs.testsPassed) return undefined;
  // In `pytest || python -m pytest`, one of the two has passed.
  if (fallback && previous?.check.kind !== check.kind) return "`||`";
  return signOfRun === undefined || signs.lines.some((line) => line.includes(signOfRun)) ? undefined : "`--if-present`";
}

function judgeStep(trial: Trial, previous: Step | undefined, { ending }: Ending): Judgement {
  const { check, exposure, signs } = trial;
  if (ending === "timeout") return { outcome: "failed", line: "it timed out", cause: "timeout" };
  if (ending === "interrupted") return unknown("it was interrupted", "unfinished");
  if (ending === "background" || (exposure.background && !(signs.testsPassed ?? signs.testsFailed))) {
    return unknown("it went to the background and has reported no result", "unfinished");
  }
  const judgement = judgeTrial(trial);
  const { outcome, cause, kind = check.kind } = judgement;
  const skip = outcome === "passed" || judgement === UNREADABLE ? skippedBy(trial, previous) : undefined;
  if (skip) return unknown(`${skip} may have skipped it, and nothing shows that it ran`, "skipped");
  if (outcome === "unknown" || cause === "start") return judgement;
  const counts = kind === "test" ? signs.counts : undefined;
  const files = outcome === "failed" ? filesNamedIn(signs.lines) : undefined;
  return { ...judgement, files, passedTests: counts?.passed, failedTests: counts?.failed };
}

/** The outcome of each check in one command line, from the line's single status and mingled output. */
export function judgeSteps(steps: readonly Step[], ending: Ending): Judgement[] {
  const signs = readSigns(ending.output, steps[0]?.exposure.ownWords ?? []);
  const line = {
    signs,
    exitCode: ending.exitCode,
    output: ending.output,
    printed: linesOf(ending.output),
    alone: steps.length === 1,
  };
  const judged = steps.map((step, at) => {
    const sameKind = steps.filter(({ check }) => check.kind === step.check.kind);
    const judgement = judgeStep({ ...step, ...line, aloneOfKind: sameKind.length === 1 }, steps[at - 1], ending);
    // The counts of several runs cannot be told apart, so the last of them holds their sum.
    return step === sameKind.at(-1) || !judgement.passedTests
      ? judgement
      : { ...judgement, passedTests: undefined, failedTests: undefined };
  });
  if (ending.exitCode === 0 || ending.ending !== "exited") return judged;
  // In `a && b`, b did not run if a failed. A failure that could be either's is laid on the first that shows it.
  const first = steps.findIndex(({ exposure }, at) => exposure.decides && judged[at]?.outcome === "failed");
  const didNotRun = (at: number): boolean =>
    first >= 0 && at > first && steps[at]?.check.kind !== steps[first]?.check.kind && judged[at]?.cause !== "start";
  return judged.map((judgement, at) => (didNotRun(at) ? PRECEDED : judgement));
}
