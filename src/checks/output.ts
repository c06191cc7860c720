import {
  BUILD_PASSED,
  CRASHED,
  NO_TESTS,
  NOT_STARTED,
  ONE_TEST_FAILED,
  PARTLY_PASSED,
  TEST_TITLE,
  TESTS_FAILED,
  TESTS_PASSED,
  TOOL_FAILED,
} from "./summaries.ts";
import { closingTally } from "./tally.ts";

const KEPT_CHARACTERS = 200_000;
const LONGEST_LINE = 400;
/** What Turborepo, pnpm and Compose put before each line of a task. */
const TASK_PREFIX = /^(?:[\w@/.-]+[: ](?:test|lint|build|typecheck)[\w:-]*: |[\w-]+-\d+ +\| )/;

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
  readonly noTests: string | undefined;
  readonly toolFailed: string | undefined;
  readonly crashed: string | undefined;
  readonly notStarted: string | undefined;
}

function linesOf(output: string): string[] {
  const half = KEPT_CHARACTERS / 2;
  const kept = output.length > KEPT_CHARACTERS ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  return Bun.stripANSI(kept)
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, LONGEST_LINE).replace(TASK_PREFIX, "").trim())
    .filter(Boolean);
}

function anyOf(patterns: readonly RegExp[]): (line: string) => boolean {
  return (line) => !TEST_TITLE.test(line) && patterns.some((pattern) => pattern.test(line));
}

export function readSigns(output: string, ownWords: readonly string[]): Signs {
  const lines = linesOf(output);
  const failedAt = lines.findLastIndex(anyOf(TESTS_FAILED));
  const noTests = lines.findLast(anyOf(NO_TESTS));
  const tellsOfPass = anyOf(TESTS_PASSED);
  const passes = (line: string): boolean => tellsOfPass(line) && !ownWords.includes(line);
  const counted = lines.findLastIndex((line) => passes(line) && !BUILD_PASSED.test(line));
  const passedAt = counted < 0 && !noTests ? lines.findLastIndex(passes) : counted;
  const isKnown = failedAt >= 0 || passedAt >= 0 || noTests !== undefined;
  const tally = isKnown ? undefined : closingTally(lines.filter((line) => !ownWords.includes(line)));
  const tallyPassed = tally?.verdict === "passed" && !lines.some((line) => ONE_TEST_FAILED.test(line));
  return {
    lines,
    testsFailed: lines[failedAt] ?? (tally?.verdict === "failed" ? tally.line : undefined),
    failingTests: lines.filter((line) => ONE_TEST_FAILED.test(line) && !/^FAILED \(|^BUILD FAILED/.test(line)),
    testsPassed: lines[passedAt] ?? (tallyPassed ? tally.line : undefined),
    allPassed: passedAt >= 0 && lines.slice(passedAt).some((line) => passes(line) && !PARTLY_PASSED.test(line)),
    // Playwright and Node print the count of passes right after that of failures.
    endsFailing: failedAt >= 0 && (passedAt <= failedAt || /^\d+ passed/.test(lines[passedAt] ?? "")),
    noTests: passedAt < 0 ? noTests : undefined,
    toolFailed: lines.find(anyOf(TOOL_FAILED)),
    crashed: lines.findLast((line) => CRASHED.test(line)),
    notStarted: lines.find((line) => NOT_STARTED.test(line)),
  };
}
