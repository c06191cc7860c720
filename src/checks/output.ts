import {
  BUILD_PASSED,
  CRASHED,
  MODULE_TESTED,
  NO_TESTS,
  NOT_STARTED,
  ONE_TEST_FAILED,
  PARTLY_PASSED,
  RUN_FAILED,
  RUNNERS_WORDS,
  SOME_FAILED,
  SOURCE_PATH,
  TEST_TITLE,
  TESTS_FAILED,
  TESTS_PASSED,
  TOOL_FAILED,
} from "./summaries.ts";
import { closingTally, countTests, type TestCounts } from "./tally.ts";

const KEPT_CHARACTERS = 200_000;
const KEPT_LINES = 4000;
const LONGEST_LINE = 400;
/** What Turborepo, pnpm, Compose, mise and concurrently put before each line of a task. */
const TASK_PREFIX =
  /^(?:[\w@/.-]+[: ](?:test|lint|build|typecheck)[\w:-]*: |[\w-]+-\d+ +\| |\[(?:\d|(?:test|lint|build|check|typecheck)[\w:-]*)\] )/;
/** Cursor movements whose escape character was lost on the way. */
const CURSOR_MOVES = /^(?:\[\d[AGK])+/;

/** The lines of a command's output that bear on its outcome. */
export interface Signs {
  readonly lines: readonly string[];
  readonly testsFailed: string | undefined;
  readonly failingTests: readonly string[];
  readonly testsPassed: string | undefined;
  /** That line, or one after it, speaks of the whole run, so a filter cannot have dropped a failure. */
  readonly allPassed: boolean;
  /** A failing summary is the last word, with no passing run after it. */
  readonly endsFailing: boolean;
  /** Tests may have passed, but the runner failed the run, as for an unhandled rejection. */
  readonly runFailed: string | undefined;
  readonly noTests: string | undefined;
  readonly counts: TestCounts | undefined;
  readonly toolFailed: string | undefined;
  readonly crashed: string | undefined;
  readonly notStarted: readonly string[];
}

/** Of long output, the start and the end. */
export function linesOf(output: string): string[] {
  const half = KEPT_CHARACTERS / 2;
  const kept = output.length > KEPT_CHARACTERS ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  const lines = Bun.stripANSI(kept).split(/[\r\n]+/);
  return lines
    .toSpliced(KEPT_LINES / 2, Math.max(0, lines.length - KEPT_LINES))
    .map((line) => line.trim().slice(0, LONGEST_LINE).replace(CURSOR_MOVES, "").replace(TASK_PREFIX, "").trim())
    .filter(Boolean);
}

export function anyOf(patterns: readonly RegExp[]): (line: string) => boolean {
  return (line) => !TEST_TITLE.test(line) && patterns.some((pattern) => pattern.test(line));
}

/** The source files that complaints name. Progress reports and passing tests name files too. */
export function filesNamedIn(lines: readonly string[]): string[] {
  const words = lines
    .filter((line) => !TEST_TITLE.test(line) && !/^PASS |\bPASSED\b|^(?:>|\$) /.test(line))
    .flatMap((line) => line.split(/[\s"'`,]+/));
  const paths = words.flatMap((word) => SOURCE_PATH.exec(word.replace(/^\(?(?:file:\/\/)?/, ""))?.[0] ?? []);
  return [...new Set(paths)].filter((path) => !/node_modules|site-packages|^Node\.js$/.test(path));
}

/** Such as `Import finished: 3 done, 1 failed`. */
export function isLogLine(line: string): boolean {
  return SOME_FAILED.test(line) && !RUNNERS_WORDS.test(line);
}

/** `ownWords` are what the command line echoes, which must not be taken for a runner's. */
export function readSigns(output: string, ownWords: readonly string[]): Signs {
  const lines = linesOf(output).filter((line) => !ownWords.includes(line));
  const [tellsOfFailure, tellsOfPass, tellsOfNone] = [anyOf(TESTS_FAILED), anyOf(TESTS_PASSED), anyOf(NO_TESTS)];
  const candidates = lines.filter((line) => tellsOfFailure(line) || tellsOfPass(line) || tellsOfNone(line));
  const lastPass = candidates.findLastIndex((line) => tellsOfPass(line) && !tellsOfFailure(line));
  const anyModuleTested = lines.some((line) => MODULE_TESTED.test(line));
  const summaries = candidates.filter(
    (line, at) => !(at < lastPass && isLogLine(line)) && !(anyModuleTested && line.endsWith("NO-SOURCE")),
  );
  const tally = summaries.length > 0 ? undefined : closingTally(lines);
  const counts = countTests(tally ? [tally.line] : summaries);
  const failedAt = summaries.findLastIndex(tellsOfFailure);
  // Many runners count skipped tests into their total, and then call the run a success.
  const allSkipped =
    failedAt < 0 &&
    counts?.passed === 0 &&
    counts.skipped > 0 &&
    !summaries.some((line) => /^ok\s/.test(line) && tellsOfPass(line));
  const noTests = summaries.findLast(tellsOfNone) ?? (allSkipped ? summaries.at(-1) : undefined);
  const counted = allSkipped ? -1 : summaries.findLastIndex((line) => tellsOfPass(line) && !BUILD_PASSED.test(line));
  const passedAt = counted < 0 && !noTests ? summaries.findLastIndex(tellsOfPass) : counted;
  const failingTests = lines.filter((line) => ONE_TEST_FAILED.test(line) && !/^FAILED \(|^BUILD FAILED/.test(line));
  const tallyPassed = tally?.verdict === "passed" && failingTests.length === 0;
  return {
    lines,
    testsFailed: summaries[failedAt] ?? (tally?.verdict === "failed" ? tally.line : undefined),
    failingTests,
    testsPassed: summaries[passedAt] ?? (tallyPassed ? tally.line : undefined),
    allPassed:
      tallyPassed ||
      (passedAt >= 0 && summaries.slice(passedAt).some((line) => tellsOfPass(line) && !PARTLY_PASSED.test(line))),
    // Playwright and Node print the count of passes right after that of failures.
    endsFailing:
      tally?.verdict === "failed" ||
      (failedAt >= 0 && (passedAt <= failedAt || /^\d+ passed(?: \(|$)/.test(summaries[passedAt] ?? ""))),
    runFailed: lines.find(anyOf(RUN_FAILED)),
    noTests: passedAt < 0 ? noTests : undefined,
    counts,
    toolFailed: lines.find(anyOf(TOOL_FAILED)),
    crashed: lines.findLast((line) => CRASHED.test(line)),
    notStarted: lines.filter(anyOf(NOT_STARTED)),
  };
}
