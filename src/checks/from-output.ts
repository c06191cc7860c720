// What a line's output shows of one check in it.
import type { Check } from "./check.ts";
import { type Judgement, neverStarted, PRECEDED, UNREADABLE, unknown } from "./check.ts";
import { anyOf, isLogLine, type Signs } from "./output.ts";
import {
  BUILD_PASSED,
  GO_TEST_LOG,
  LOCATED,
  NO_SUCH_TEST,
  NOT_LOADED,
  PARTLY_EMPTY,
  PLAINLY_FAILED,
  RETRIED,
  STACK_FRAME,
  TASK_FAILED,
} from "./summaries.ts";
import type { Visibility } from "./visibility.ts";

export interface Step {
  readonly check: Pick<Check, "kind" | "buildsToo" | "tool" | "via">;
  readonly visibility: Visibility;
}

/** One check of a line, with all that the line printed. */
export interface Trial extends Step {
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

function isAbout(programs: readonly string[] | undefined, line: string): boolean {
  const names = (program: string): boolean =>
    line.startsWith(`${program}: `) ||
    line.endsWith(` ${program}: command not found`) ||
    line.endsWith(`not found: ${program}`);
  return programs?.filter(Boolean).some(names) ?? false;
}

/** Whether `head` or `tail` may have cut the output. The client trims blank lines at the ends, hence the margin. */
function isCut({ visibility, output }: Trial, kept: number | undefined): boolean {
  if (kept === undefined) return false;
  const next = visibility.nextEcho === undefined ? -1 : `\n${output}`.lastIndexOf(`\n${visibility.nextEcho}`);
  const own = next < 0 ? output : output.slice(0, next);
  return own.trimEnd().split("\n").length + (visibility.picks === undefined ? 2 : 0) >= kept;
}

/** The line failed, and its last words are those of a program that comes before this check. */
function wasPreceded({ visibility, signs, exitCode }: Trial): boolean {
  return Boolean(exitCode) && isAbout(visibility.earlier, signs.lines.at(-1) ?? "");
}

/** No test passed or failed for what it is: the wrong runner or interpreter was used, or a name was mistyped. */
function loadFailure({ lines, counts, allPassed, testsFailed }: Signs): Judgement | undefined {
  const reports = lines.filter((line) => /^(?:ERROR|FAIL): /.test(line));
  const isMistyped =
    reports.length > 0 &&
    reports.every((line) => NO_SUCH_TEST.test(line)) &&
    !lines.some((line) => /^(?:Syntax|Indentation|Name)Error|cannot import name/.test(line));
  const line = isMistyped ? reports[0] : lines.findLast((each) => NOT_LOADED.test(each));
  const anyPassed = Boolean(counts?.passed) || (allPassed && !testsFailed);
  return line !== undefined && (isMistyped || !anyPassed) ? neverStarted(line) : undefined;
}

/** A complaint about the command itself, unless the output also shows that it got to the code. */
function startFailure({ check, visibility, signs }: Trial): Judgement | undefined {
  const others = [...(visibility.earlier ?? []), ...(visibility.later ?? [])];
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

/** A program tells of bad input as `Error: …`, and a script prints an exception that it has caught and goes on. */
function isOwnReport(line: string, { lines }: Signs): boolean {
  const mayBe = line.startsWith("Error: ") || (/^\w+Error: /.test(line) && line !== lines.at(-1));
  return mayBe && !lines.some((each) => STACK_FRAME.test(each));
}

/** The failure that the output shows for this check, if any. `isOwn`: its status says that it failed. */
export function failureShown(trial: Trial, isOwn: boolean): Judgement | undefined {
  const { check, visibility, signs } = trial;
  const { testsFailed, failingTests, testsPassed, runFailed, toolFailed, crashed } = signs;
  const notStarted = startFailure(trial) ?? (isOwn || trial.alone ? loadFailure(signs) : undefined);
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
  const hasCompany = (visibility.earlier?.length ?? 0) + (visibility.later?.length ?? 0) > 0;
  if (crashed === undefined || (hasCompany && !isOwn && check.kind !== "run")) return undefined;
  if (check.kind === "run" && isOwnReport(crashed, signs)) return undefined;
  return { outcome: "failed", line: crashed, cause: "crash" };
}

/** Go calls a package `ok` whose tests were all skipped. */
function skippedEveryTest(trial: Trial): string | undefined {
  const { visibility, signs } = trial;
  const isWhole = !isCut(trial, visibility.headLines ?? visibility.tailLines) && !visibility.picks && !visibility.drops;
  const anyPassed = signs.lines.some((line) => line.startsWith("--- PASS"));
  return isWhole && !anyPassed ? signs.lines.find((line) => line.startsWith("--- SKIP")) : undefined;
}

export function success(trial: Trial): Judgement {
  const { check, visibility, signs } = trial;
  const noTests = check.kind === "test" ? (signs.noTests ?? skippedEveryTest(trial)) : undefined;
  if (noTests) {
    if (check.buildsToo) return { outcome: "passed", line: noTests, kind: "build" };
    const sawPart = PARTLY_EMPTY.test(noTests) && isCut(trial, visibility.headLines ?? visibility.tailLines);
    return sawPart && !visibility.onePackage ? UNREADABLE : { outcome: "empty", line: noTests };
  }
  // A program, or a task such as a bare `make`, shows by its output that it ran tests.
  const isTask = check.tool === undefined || check.tool === "cmake --build";
  const showsTests = check.kind === "run" || (isTask && !BUILD_PASSED.test(signs.testsPassed ?? ""));
  const summary = check.kind === "test" || (showsTests && trial.alone) ? signs.testsPassed : undefined;
  return {
    outcome: "passed",
    line: summary ?? signs.lines.at(-1) ?? "exit status 0",
    kind: summary ? "test" : undefined,
  };
}

export function failure(trial: Trial, status: number): Judgement {
  const { lines, noTests } = trial.signs;
  const shown = failureShown(trial, true);
  if (shown) return shown;
  if (trial.check.kind === "test" && noTests) return { outcome: "empty", line: noTests };
  if (wasPreceded(trial)) return PRECEDED;
  // Flutter's analyzer exits 1 for a mere hint, and few projects are without one.
  if (lines.some((line) => /^(?:info|warning) • /.test(line))) return unknown("it found no error, only hints");
  const line = lines.findLast((each) => TROUBLE.test(each)) ?? lines.at(-1) ?? `exit status ${status}`;
  return status === 126 || status === 127
    ? neverStarted(line)
    : { outcome: "failed", line, cause: status === 124 ? "timeout" : undefined };
}

/** A script can swallow the status of the runner inside it. A runner's own status is overruled only by its last word. */
export function swallowedFailure({ check, signs, aloneOfKind }: Trial): string | undefined {
  const { lines, testsFailed, testsPassed, endsFailing } = signs;
  if (check.kind !== "test") return undefined;
  if (endsFailing) return testsFailed;
  if (check.tool !== undefined || !aloneOfKind || lines.some((line) => RETRIED.test(line))) return undefined;
  if (testsFailed !== undefined && !isLogLine(testsFailed)) return testsFailed;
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
function failureWouldShow({ check, visibility: { picks, drops, failsAloud }, signs }: Trial): boolean {
  if (picks === undefined)
    return /\bok\b|pass/i.test(drops ?? "") || (failsAloud === true && !check.tool && signs.lines.length > 0);
  // Go prints FAIL for whatever goes wrong with a package. Other runners call some of it an error.
  return check.tool === "go test" ? /FAIL|-\w*i\w* .*fail/.test(picks) : /fail/i.test(picks) && /error/i.test(picks);
}

/** With the status hidden, tests need their summary, or a filter through which a failure would have come. */
function testsFromOutput(trial: Trial, showsFailures: boolean, isCalm: boolean): Judgement {
  const { check, visibility, signs } = trial;
  if (showsFailures && endsInDocTests(signs)) return { outcome: "passed", line: "it reached the doc-tests" };
  // Node's own reporter lists the failures after its summary.
  if (showsFailures && !signs.testsPassed && !signs.noTests && signs.lines.at(-1)?.startsWith("ℹ duration_ms"))
    return { outcome: "passed", line: "no failure follows its summary" };
  if (signs.noTests || (signs.testsPassed && (showsFailures || signs.allPassed))) return success(trial);
  if (signs.testsPassed) return UNREADABLE;
  const logged = visibility.logsOnlyFailures && trial.aloneOfKind && signs.lines.find((line) => GO_TEST_LOG.test(line));
  if (logged) return { outcome: "failed", line: logged };
  // Without `-v`, Go says `ok` and not PASS.
  const asksForPass = check.tool === "go test" ? /\bok\b/ : /pass|\bok\b|test result|Tests|total/i;
  const foundNothing = visibility.output !== "none" && !signs.lines.some((line) => /\bPASSED\b/.test(line));
  if (asksForPass.test(visibility.picks ?? "") && foundNothing && !isCut(trial, visibility.headLines)) {
    return unknown("a filter looked for its summary, and found none", "unconfirmed");
  }
  if (!showsFailures || !isCalm || !failureWouldShow(trial)) return UNREADABLE;
  return {
    outcome: "passed",
    line: "a failure would have shown, and none did",
    kind: check.buildsToo ? "build" : undefined,
  };
}

export function fromOutput(trial: Trial): Judgement {
  const { check, visibility, signs, exitCode, alone } = trial;
  const shown = failureShown(trial, false);
  if (shown) return shown;
  const isSummedUp = (signs.testsPassed ?? signs.testsFailed) !== undefined;
  // Its filters cannot fail the line, so something before it did.
  const lineFailedFirst = Boolean(exitCode) && !visibility.sharesStatus;
  if (wasPreceded(trial)) return PRECEDED;
  if (lineFailedFirst && !(check.kind === "test" && isSummedUp)) {
    return visibility.earlier?.length ? PRECEDED : failure(trial, exitCode ?? 1);
  }
  if (visibility.outlastsFailures && isCut(trial, visibility.tailLines)) return UNREADABLE;
  const isCalm = !signs.lines.some(anyOf([TROUBLE]));
  const { output, headLines } = visibility;
  if (check.kind === "test") {
    return testsFromOutput(
      trial,
      output === "end" || (output === "start" && !isCut(trial, headLines)),
      isCalm && !(visibility.decides && exitCode),
    );
  }
  // Other tools are silent when content, so no complaint will do.
  if (output === "none" || output === "part") return UNREADABLE;
  const mayHaveFailedTheLine = visibility.decides && exitCode !== 0 && !signs.testsFailed;
  return mayHaveFailedTheLine || (!isCalm && (alone || !isSummedUp)) ? UNREADABLE : success(trial);
}
