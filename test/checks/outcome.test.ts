import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { commandsOf } from "../../src/checks/command-line.ts";
import { judgeSteps, OUTCOMES } from "../../src/checks/outcome.ts";
import { recogniseCheck } from "../../src/checks/recognise.ts";
import { visibilityOf } from "../../src/checks/visibility.ts";

async function outcomes(line: string, exitCode: number, output: string, dialect = "bash") {
  const commands = await commandsOf(line, "/project", dialect);
  const steps = commands.flatMap((command) => {
    const check = recogniseCheck(command);
    return check ? [{ check, exposure: visibilityOf(command, commands) }] : [];
  });
  return judgeSteps(steps, { ending: "exited", exitCode, output }).map(({ outcome }) => outcome);
}

/** Captured from the runners themselves, on small projects made to pass, to fail and to hold no tests. */
const RECORDED = readFileSync(join(import.meta.dir, "fixtures", "runner-output.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

describe.each(RECORDED.map((run) => [run.command, run.outcome, run]))(
  "%s, %s",
  (command, outcome, { exit, output }) => {
    test("with its status", async () => expect(await outcomes(command, exit, output)).toEqual([outcome]));
    test("with its status hidden", async () =>
      expect(await outcomes(`${command} || true`, 0, output)).toEqual([outcome]));
    test("with Windows line ends and colour", async () => {
      const dressed = output.replace(/^.+$/gm, "\x1b[1m$&\x1b[0m").replaceAll("\n", "\r\n");
      expect(await outcomes(`${command} | cat`, 0, dressed)).toEqual([outcome]);
    });
    if (outcome === "passed") return;
    test("never passes through a short tail", async () => {
      const tail = output.trimEnd().split("\n").slice(-3).join("\n");
      expect(await outcomes(`${command} 2>&1 | tail -3`, 0, tail)).not.toEqual(["passed"]);
    });
  },
);

/** Written from the runners' known formats. */
test.each([
  ["rspec", "31 examples, 0 failures", "31 examples, 2 failures", "0 examples, 0 failures"],
  ["mix test", "1 doctest, 9 tests, 0 failures", "10 tests, 1 failure", "There are no tests to run"],
  ["phpunit", "OK (12 tests, 30 assertions)", "Tests: 12, Assertions: 30, Failures: 1.", "No tests executed!"],
  [
    "pest",
    "Tests:    9 passed (20 assertions)",
    "Tests:    1 failed, 8 passed (20 assertions)",
    "INFO  No tests found.",
  ],
  [
    "swift test",
    "Executed 4 tests, with 0 failures (0 unexpected)",
    "Executed 4 tests, with 1 failure (0 unexpected)",
    "Executed 0 tests, with 0 failures",
  ],
  ["flutter test", "00:02 +8: All tests passed!", "00:02 +7 -1: Some tests failed.", "No tests ran."],
  [
    "dotnet test",
    "Test summary: total: 4, failed: 0, succeeded: 4",
    "Test summary: total: 4, failed: 1, succeeded: 3",
    "No test is available in App.dll.",
  ],
  [
    "mvn test",
    "[INFO] Tests run: 4, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS",
    "[ERROR] Tests run: 4, Failures: 0, Errors: 1",
    "[INFO] No tests to run.\n[INFO] BUILD SUCCESS",
  ],
  ["gradle test", "BUILD SUCCESSFUL in 4s", "BUILD FAILED in 4s", "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s"],
  [
    "bazel test //...",
    "Executed 3 out of 3 tests: 3 tests pass.",
    "Executed 3 out of 3 tests: 2 tests pass and 1 fails locally.",
    "ERROR: No test targets were found, yet testing was requested",
  ],
  [
    "deno test",
    "ok | 5 passed | 0 failed (9ms)",
    "FAILED | 4 passed | 1 failed (9ms)",
    "ok | 0 passed | 0 failed (1ms)",
  ],
  [
    "playwright test",
    "  5 passed (3.1s)",
    "  1 failed\n    a.spec.ts:3:1 › logs in\n  4 passed (3.1s)",
    "Error: No tests found",
  ],
  [
    "cargo nextest run",
    "Summary [0.1s] 9 tests run: 9 passed, 0 skipped",
    "Summary [0.1s] 9 tests run: 8 passed, 1 failed, 0 skipped",
    "Summary [0.0s] 0 tests run: 0 passed, 9 skipped",
  ],
  [
    "sbt test",
    "[info] Tests: succeeded 4, failed 0, canceled 0\n[info] All tests passed.",
    "[info] *** 1 TEST FAILED ***",
    "[info] No tests to run for Test / test",
  ],
])("%s behind a pipe", async (command, ...outputs) => {
  const found = await Promise.all(outputs.map((output) => outcomes(`${command} | tail`, 0, output)));
  expect(found.flat()).toEqual(["passed", "failed", "empty"]);
});

test.each([
  ["1 of 1 test suites (1 of 1 test cases) passed.", "1 of 2 test suites (1 of 2 test cases) passed."],
  ["[ FAIL 0 | WARN 0 | SKIP 0 | PASS 64 ]", "[ FAIL 2 | WARN 0 | SKIP 0 | PASS 62 ]"],
  [
    "12 successes / 0 failures / 0 errors / 0 pending : 0.01 seconds",
    "11 successes / 0 failures / 1 error / 0 pending : 0.01 seconds",
  ],
  ["passed=7 failed=0", "passed=6 failed=1"],
  ["17/17 tests passed", "16/17 tests passed"],
])("a tally in an unknown layout: %s", async (good, bad) => {
  const found = await Promise.all([good, bad].map((output) => outcomes("make test | tail", 0, output)));
  expect(found.flat()).toEqual(["passed", "failed"]);
});

const MAVEN_COUNT = "[INFO] Tests run: 4, Failures: 0, Errors: 0";
const GREEN = "Tests: 18 passed, 18 total";
const RED = "Tests: 2 failed, 16 passed, 18 total";
const TYPE_ERROR = "a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.";
const NO_DOC_TESTS = "   Doc-tests app\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored";
const NO_UNIT_TESTS =
  "    Finished `test` profile\n     Running unittests src/lib.rs\ntest result: ok. 0 passed; 0 failed";

test.each([
  ["cargo test 2>&1 | tail -5", 0, NO_DOC_TESTS, ["passed"]],
  ["cargo test 2>&1 | tail -50", 0, `${NO_UNIT_TESTS}\n${NO_DOC_TESTS}`, ["empty"]],
  ["cargo test --no-fail-fast 2>&1 | tail -7", 0, `${NO_DOC_TESTS}\nerror: 1 target failed:`, ["empty"]],
  ["cargo test 2>&1 | grep 'test result'", 0, "test result: ok. 12 passed; 0 failed", ["passed"]],
  ["go test ./... | head -50", 0, "ok  \texample.com/a\t0.1s", ["passed"]],
  ["go test ./... | head -1", 0, "ok  \texample.com/a\t0.1s", ["unknown"]],
  ["npm test | tail -1 && echo 'All tests passed'", 0, "Ran all test suites.\nAll tests passed", ["unknown"]],
  [`npm test | tail -1; echo "exit=\${PIPESTATUS[0]}"`, 0, "Ran all test suites.\nexit=0", ["passed"]],
  [`npm test | tail -1; echo "exit=\${PIPESTATUS[0]}"`, 0, "Ran all test suites.\nexit=1", ["failed"]],
  ["ruff check --exit-zero", 0, "Found 1 error.", ["failed"]],
  ["npm run build | tail -2", 0, "dist/error-page.js 2 kB\nbuilt in 1.2s", ["passed"]],
  ["npm test | tail -1", 0, "Ran all test suites.", ["unknown"]],
  ["npm test > /dev/null; echo $?", 0, "0", ["passed"]],
  ['npm test > /dev/null; echo "exit: $?"', 0, "exit: 1", ["failed"]],
  ['npm test | tail -1; echo "exit: $?"', 0, "exit: 0", ["unknown"]],
  ["npm test >/dev/null && echo fine || echo broken", 0, "fine", ["passed"]],
  ["npm test >/dev/null && echo fine || echo broken", 0, "broken", ["failed"]],
  ["npm test > out.log; tail out.log", 0, GREEN, ["passed"]],
  ["go test ./... | grep ^ok", 0, "ok  \texample.com/a\t0.1s", ["unknown"]],
  ["tsc | head", 0, "", ["passed"]],
  ["tsc | grep app.ts", 1, "", ["unknown"]],
  ["tsc 2>&1 | grep error", 1, "", ["passed"]],
  ["tsc > /dev/null || true", 0, "", ["unknown"]],
  ["tsc | wc -l", 0, "12", ["unknown"]],
  ["set -o pipefail; npm test | tail -1", 1, "Ran all test suites.", ["failed"]],
  ["npm test", 0, RED, ["failed"]],
  ["npm test", 0, `Error: 3 failed, retrying\n${GREEN}`, ["passed"]],
  ["true || npm test", 0, "", ["unknown"]],
  ["test -d dist || npm run build", 0, "", ["unknown"]],
  ["eslint . || npm test", 0, "", ["passed", "unknown"]],
  ["test -f .tested || npm test", 0, GREEN, ["passed"]],
  ["test -f .tested || npm test", 1, RED, ["failed"]],
  ["pnpm tsc || npx tsc", 0, "bash: pnpm: command not found", ["failed", "passed"]],
  ["if [ -f x ]; then npm test; fi", 0, "", ["unknown"]],
  ["if [ -f x ]; then npm test; fi", 0, GREEN, ["passed"]],
  ["if [ -f x ]; then npm test; fi", 1, RED, ["failed"]],
  ["if [ -f x ]; then cd web && timeout 60 npm test; fi", 0, "", ["unknown"]],
  ["if [ -f x ]; then sh -c 'npm test'; fi", 0, "", ["unknown"]],
  ["if [ -f x ]; then npm test; else echo 'no tests here'; fi", 0, "no tests here", ["unknown"]],
  ["if [ -f x ]; then npm run lint; else echo skipped; fi", 0, "skipped", ["unknown"]],
  ["if [[ -f x ]]; then npm run lint; fi", 0, "> eslint .", ["passed"]],
  ["if command -v ruff >/dev/null; then ruff check .; fi", 0, "All checks passed!", ["passed"]],
  ["if command -v ruff >/dev/null; then ruff check .; fi", 0, "", ["unknown"]],
  ["npm test && if [ -f tsconfig.json ]; then tsc; fi", 0, GREEN, ["passed", "unknown"]],
  ["if ! tsc; then exit 1; fi", 0, "", ["passed"]],
  ["case $CI in true) npm test;; esac", 0, "", ["unknown"]],
  ["[ -f tsconfig.json ] && tsc", 0, "", ["passed"]],
  ["[ -f tsconfig.json ] && tsc; echo done", 0, "done", ["unknown"]],
  ["[ -d web ] && cd web && tsc || true", 0, "", ["unknown"]],
  ["command -v ruff && ruff check . || true", 0, "", ["unknown"]],
  ["cd web && tsc; echo done", 0, "done", ["passed"]],
  ["grep old src; cd web && tsc | head", 0, "", ["passed"]],
  ["npm test --if-present", 0, "", ["unknown"]],
  ["npm test --if-present", 0, GREEN, ["passed"]],
  ["npm test --if-present", 1, RED, ["failed"]],
  ["npm run build --if-present; echo done", 0, "done", ["unknown"]],
  ["cd web && npm run build --if-present | tail -1", 0, "built in 1.2s", ["passed"]],
  ["bun run --if-present lint", 0, "$ eslint .", ["passed"]],
  ["npm run lint --if-present && npm test --if-present", 0, "> app@1.0.0 lint\n> eslint .", ["passed", "unknown"]],
  ["mvn test | grep -E 'Tests run|BUILD'", 0, `${MAVEN_COUNT}\n[INFO] BUILD SUCCESS`, ["passed"]],
  ["mvn test | grep 'Tests run'", 0, MAVEN_COUNT, ["unknown"]],
  ["make test | tail", 0, "0 passed, 0 failed", ["empty"]],
  ["make test | tail", 0, "PASS 3 FAIL 0\nKilled", ["unknown"]],
  ["make test | tail", 0, "FAIL parse\nPASS 3 FAIL 0", ["failed"]],
  ["make test | tail; echo 'PASS 3 FAIL 0'", 0, "PASS 3 FAIL 0", ["unknown"]],
  ["make test | tail", 0, "PASS 3 FAIL 0\nElapsed: 0.4s", ["passed"]],
  ["make test | tail", 0, "PASS 3 FAIL 1\nElapsed: 0.4s", ["failed"]],
  ["make test | tail", 0, "PASS 3 FAIL 0\nKilled: 9", ["unknown"]],
  ["make test | tail", 0, "PASS 3 FAIL 0\nTimed out after 60s", ["unknown"]],
  ["ng test | tail -1", 0, "Chrome 131.0 (Linux): Executed 42 of 42 SUCCESS (0.6 secs / 0.5 secs)", ["passed"]],
  ["ng test | tail -1", 0, "TOTAL: 42 SUCCESS", ["passed"]],
  ["ng test | tail -1", 0, "TOTAL: 1 FAILED, 1 SUCCESS", ["failed"]],
  ["ng test | tail -1", 0, "TOTAL: 0 SUCCESS", ["unknown"]],
  ["turbo run test | tail", 0, "Tasks: 6 successful, 6 total\nCached: 4 cached, 6 total\nTime: 8.2s", ["passed"]],
  ["turbo run test | tail", 0, "Tasks: 4 successful, 6 total\nCached: 4 cached, 6 total\nTime: 8.2s", ["unknown"]],
  ["npm test &", 0, "", ["unknown"]],
  ["tsc && npm test", 1, RED, ["passed", "failed"]],
  ["tsc && npm test", 2, TYPE_ERROR, ["failed", "unknown"]],
  ["npm test && tsc", 2, `${GREEN}\n${TYPE_ERROR}`, ["passed", "failed"]],
  ["tsc; npm test", 0, `${TYPE_ERROR}\n${GREEN}`, ["failed", "passed"]],
  ["npm test; eslint .", 0, RED, ["failed", "passed"]],
  ["npm test && git push", 1, `${GREEN}\nerror: failed to push some refs`, ["passed"]],
  ["npm test && grep -r old src", 1, GREEN, ["passed"]],
  ["tsc && grep -r old src", 1, "", ["unknown"]],
  ["cd gone && npm test", 1, "bash: cd: gone: No such file or directory", ["failed"]],
])("%s, exit %d, %j", async (line, exit, output, expected) => {
  expect(await outcomes(line, exit, output)).toEqual(expected);
});

test("any output has an outcome, and a failing status is never a pass", async () => {
  const realLines = RECORDED.flatMap(({ output }) => output.split("\n"));
  const output = fc
    .array(fc.oneof(fc.constantFrom(...realLines), fc.string({ unit: "binary" })))
    .map((all) => all.join("\n"));
  const holds = async (text: string) => {
    expect(OUTCOMES).toContain((await outcomes("pytest | tail", 0, text))[0]);
    expect(await outcomes("pytest", 1, text)).not.toEqual(["passed"]);
  };
  await fc.assert(fc.asyncProperty(output, holds), { seed: 1, numRuns: 200 });
  await holds(`${"1 ".repeat(2_000_000)}\n${"=".repeat(100_000)}`);
});

test.each([
  ["if (Test-Path x) { npm test }", "", "unknown"],
  ["if (Test-Path x) { npm test }", GREEN, "passed"],
  ["if (Test-Path x) { Write-Host fine } else { tsc }", "fine", "unknown"],
  ["try { tsc } finally { Pop-Location }", "", "passed"],
])("in PowerShell, %s printing %j", async (line, output, expected) => {
  expect(await outcomes(line, 0, output, "powershell")).toEqual([expected]);
});
