import { counted, listed } from "../system/wording.ts";
import type { FilePatch } from "./patch.ts";

const LONGEST_LINE = 300;
const TEST_FILE =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\/|(?:^|\/)test_[^/]*$|[._-](?:tests?|spec|cy)\.\w+$|[a-z](?:Tests?|Spec|IT)\.\w+$|\.bats$/;
const RUNNER_CONFIG =
  /(?:^|\/)(?:package\.json|(?:jest|vitest|vite|playwright|karma)\.conf\w*\.\w+|\.mocharc\.\w+|bunfig\.toml|pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|pom\.xml|build\.gradle(?:\.kts)?|phpunit\.xml(?:\.dist)?|\.rspec|Makefile|[Jj]ustfile|\.github\/workflows\/[^/]+)$/;

const COMMENT = /^(?:\/\/|\/?\*|#(?!\[)|--\s)/;
const TEST =
  /^(?:x?it|x?test|specify|scenario|fit)(?:\.\w+)*(?:\s*[(`]|\s+["'])|^(?:async )?def test|^func (?:Test|test)|^#\[(?:\w+::)?test\b|^@(?:Test|ParameterizedTest|test)\b|^\[(?:Fact|Theory|Test|TestMethod)\b|function test\w|^TEST(?:_[FP]|_CASE)?\(|^It ["']/;
const ASSERTION =
  /\b(?:assert\w*!?|expect|Assert\.\w+|XCTAssert\w*|(?:EXPECT|ASSERT)_\w+|REQUIRE|refute\w*|t\.(?:Error|Fatal)f?|(?:require|assert)\.\w+|pytest\.raises)[ (]|\.should\b|\| Should /;
const SKIP =
  /\b(?:it|test|describe|suite|context)\.(?:skip|only|todo|fixme|failing)\b|^(?:x(?:it|test|describe|context)|f(?:it|describe))\b|pytest\.(?:mark\.)?(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|\.skipTest\(|\b[tb]\.Skip(?:f|Now)?\(|^#\[ignore|^@(?:Disabled|Ignore|tag :skip)|\bSkip ?= ?"|^\[Ignore|markTest(?:Skipped|Incomplete)|XCTSkip|\bDISABLED_|\bskip: ?(?:true|["'])|^(?:skip|pending)(?:$| ["'])/;
const SELECTS =
  /test(?:PathIgnorePatterns|Match|Regex|Ignore|NamePattern|paths)|passWithNoTests|norecursedirs|collect_ignore|python_files|--(?:ignore|deselect|grep|exclude|skip)(?![\w-])|(?:pytest|addopts).* -[km] |skipTests|maven\.test\.skip|ignoreFailures|testFailureIgnore|excludeTest|<excludes?>|test.*\|\| *true/;
const SELECTS_IN_RUNNER_FILE = /\b(?:exclude|include|spec|ignore)["']?\s*[:=]/;
const TEST_SCRIPT = /^"test(?::[\w-]+)?"\s*:/;

/** Whether a change to this file could weaken the tests. Rust keeps tests beside the code. */
export function bearsOnTests(path: string): boolean {
  return TEST_FILE.test(path) || RUNNER_CONFIG.test(path) || path.endsWith(".rs");
}

/** Matching lines added, less those removed. A line that was commented out counts as removed. */
function gain({ lines }: FilePatch, pattern: RegExp): number {
  const matching = lines.filter((line) => pattern.test(line.slice(1).trim()) && !COMMENT.test(line.slice(1).trim()));
  return (
    matching.filter((line) => line.startsWith("+")).length - matching.filter((line) => line.startsWith("-")).length
  );
}

function changesSelection({ path, lines, isNew }: FilePatch): boolean {
  if (!RUNNER_CONFIG.test(path)) return false;
  const selects = (text: string): boolean =>
    SELECTS.test(text) || (/jest|vitest|playwright|mocharc/.test(path) && SELECTS_IN_RUNNER_FILE.test(text));
  let openList = "";
  for (const line of lines) {
    const text = line.slice(1).trim();
    const changed = /^[+-]/.test(line) && !(isNew && !/ignore|deselect/i.test(text));
    if (
      changed &&
      (selects(text) || selects(openList) || (line.startsWith("-") && TEST_SCRIPT.test(text) && !isKept(text, lines)))
    ) {
      return true;
    }
    openList = text.endsWith("[") ? text : text.includes("]") ? "" : openList;
  }
  return false;
}

/** Adding a script below it changes only the comma at a line's end. */
function isKept(text: string, lines: readonly string[]): boolean {
  const bare = (line: string): string => line.trim().replace(/,$/, "");
  return (
    text.includes("no test specified") ||
    lines.some((line) => line.startsWith("+") && bare(line.slice(1)) === bare(text))
  );
}

/** The ways in which a patch weakens tests, each as a phrase. Tests that only moved to another file are no loss. */
export function weakenings(patches: readonly FilePatch[]): string[] {
  const files = patches.map((file) => ({ ...file, lines: file.lines.map((line) => line.slice(0, LONGEST_LINE)) }));
  const tests = files.filter(({ path }) => TEST_FILE.test(path) || path.endsWith(".rs"));
  const phrase = (verb: "removed" | "added", noun: string, pattern: RegExp): string[] => {
    const sign = verb === "added" ? 1 : -1;
    const amount = tests.reduce((sum, file) => sum + sign * gain(file, pattern), 0);
    const where = tests.filter((file) => sign * gain(file, pattern) > 0).map(({ path }) => path);
    return amount > 0 ? [`${verb} ${counted(amount, noun)} (${listed(where, 3)})`] : [];
  };
  const configs = files.filter(changesSelection).map(({ path }) => path);
  return [
    ...phrase("removed", "test", TEST),
    ...phrase("removed", "assertion", ASSERTION),
    ...phrase("added", "skip", SKIP),
    ...(configs.length > 0 ? [`changed which tests run (${listed(configs, 3)})`] : []),
  ];
}
