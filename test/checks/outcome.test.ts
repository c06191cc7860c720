import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { OUTCOMES } from "../../src/checks/check.ts";
import { commandsOf } from "../../src/checks/command-line.ts";
import { describeFailure } from "../../src/checks/failures.ts";
import { pushOutcome } from "../../src/checks/git-steps.ts";
import { judgeSteps } from "../../src/checks/judge.ts";
import { hookChecks, knownChecks } from "../../src/checks/line-checks.ts";
import { visibilityOf } from "../../src/checks/visibility.ts";
import { redactSecrets } from "../../src/system/secrets.ts";
import { Sandbox } from "../support/sandbox.ts";

async function judged(line: string, exitCode: number, output: string, dialect = "bash") {
  const commands = await commandsOf(line, "/project", dialect);
  const found = [...knownChecks(commands, true), ...hookChecks(commands, output)];
  const steps = found.map(({ check, command }) => ({ check, visibility: visibilityOf(command, commands) }));
  return judgeSteps(steps, { ending: "exited", exitCode, output });
}

const outcomes = async (...call: Parameters<typeof judged>) => (await judged(...call)).map(({ outcome }) => outcome);
const recorded = (name: string) =>
  readFileSync(join(import.meta.dir, "fixtures", name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Captured from the runners themselves, on small projects made to pass, to fail and to hold no tests. */
const RECORDED = recorded("runner-output.jsonl");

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
    // A cut can take away all that tells of the trouble: a line above Jest's summary, or the first of two runs.
    if (outcome === "passed" || /threshold|ignored|--- SKIP/.test(output)) return;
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

test.each([
  ["bin/rails test | tail", 0, "Import done: 3 kept, 1 failed\n3 runs, 3 assertions, 0 failures, 0 errors", "passed"],
  ["pnpm -r test | tail", 0, "a test: Tests  1 failed (1)\nb test: Tests  3 passed (3)", "failed"],
  ["./gradlew test", 0, "> Task :api:test NO-SOURCE\n> Task :core:test\nBUILD SUCCESSFUL in 3s", "passed"],
  ["ruff check --fix . | tail", 0, "Found 1 error (1 fixed, 0 remaining).", "unknown"],
  ["ruff check --fix . | tail", 0, "Found 2 errors (1 fixed, 1 remaining).", "failed"],
  ["rubocop -a | tail", 0, "1 file inspected, 1 offense detected, 1 offense corrected", "passed"],
  ["rubocop -a | tail", 0, "1 file inspected, 2 offenses detected, 1 offense corrected", "failed"],
  ["flutter analyze", 1, "info • 'fade' is deprecated • lib/a.dart:3:1\n1 issue found.", "unknown"],
  ["flutter analyze | tail", 0, "error • Undefined name 'x' • lib/a.dart:3:1\n1 issue found.", "failed"],
  ["node --test | tail -3", 0, "ℹ skipped 0\nℹ todo 0\nℹ duration_ms 65.6", "passed"],
  ["node --test | tail -3", 0, "# skipped 0\n# todo 0\n# duration_ms 65.6", "unknown"],
  ["timeout 5 cargo run", 124, "Listening on http://127.0.0.1:5000", "passed"],
  ["pytest -v | grep -E 'PASSED|FAILED|ERROR'", 0, "tests/test_a.py::test_b PASSED [100%]", "passed"],
  ["bin/test | tail -2", 0, "tests finished: 8 passed, 1 exceptions\nDO *NOT* COMMIT!", "failed"],
  ["timeout 5 cargo run", 124, "Reading the input", "failed"],
])("%s, with status %d and %p: %s", async (line, exit, output, outcome) => {
  expect(await outcomes(line, exit, output)).toEqual([outcome]);
});

test("a test that is run without its fix and then with it", async () => {
  const line = "git stash -q; pytest | tail -1; git stash pop -q; pytest | tail -1";
  expect(await outcomes(line, 0, "1 failed, 2 passed in 1s\n3 passed in 1s")).toEqual(["failed", "passed"]);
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

const GO_OK = "ok  \texample.com/a\t0.1s";

test.each([
  // Filters through which a failure would have come.
  ["go test ./... 2>&1 | grep -E '^(ok|FAIL)' | head -20", 0, GO_OK, "passed"],
  ["go test ./... 2>&1 | grep -E '^(ok|FAIL)' | head -1", 0, GO_OK, "unknown"],
  ["go test ./... 2>&1 | grep -v ^ok | head -5; echo == done; git status", 0, "== done\na\nb\nc\nd\ne", "passed"],
  ["go test ./... 2>&1 | grep FAIL", 1, "", "passed"],
  ["pytest 2>&1 | grep FAILED", 1, "", "unknown"],
  ["npm test 2>&1 | grep -v warning | tail -1", 0, "comparing", "unknown"],
  ["npm test 2>&1 | grep passed", 1, "", "unknown unconfirmed"],
  ["timeout 5 make test 2>&1 | tail -1", 0, "comparing", "unknown"],
  ["go test ./... | tail -1", 0, "?   \texample.com/b\t[no test files]", "unknown"],
  ['vite build >/dev/null && echo "built" && grep -c old a.css', 1, "built\n0", "passed"],
  // It never got to the code.
  ["cd web && npm run build 2>&1 | tail -3", 1, "bash: line 1: cd: web: No such file or directory", "failed start"],
  ["cd web; tsc | head", 0, "(eval):cd:1: no such file or directory: web", "failed start"],
  ["cd web; npm test | tail", 0, `bash: cd: web: No such file or directory\n${GREEN}`, "unknown"],
  ["go test ./a | tail", 0, "stat /p/a: directory not found\nFAIL\t./a [setup failed]\nFAIL", "failed start"],
  ["go build ./... | tail", 0, "pattern ./...: directory prefix . does not contain main module", "failed start"],
  ["cargo test --lib 2>&1 | tail", 0, "error: no library targets found in package `app`", "failed start"],
  ["tsc", 2, `/home/dev/.bashrc: line 1: nvm: command not found\n${TYPE_ERROR}`, "failed"],
  ["npm run build", 2, `sh: 1: git: not found\n${TYPE_ERROR}`, "failed"],
  ["pytest", 1, "sh: 1: convert: not found\n1 failed, 2 passed in 0.1s", "failed"],
  ["sed -i s/a/b/ gone.py && pytest", 2, "sed: can't read gone.py: No such file or directory", "unknown skipped"],
  ["./prepare && pytest | tail", 1, "not ready", "unknown skipped"],
  // Whose complaint it is.
  ["ruby -c a.rb; brew style a.rb | tail", 0, "Syntax OK\nError: not in a tap", "unknown"],
  ["mise run lint | tail -2", 0, "[lint:go] 2 issues:\n[lint:go] ERROR task failed", "failed"],
  // A target that prints a failure and exits 0.
  ["make test", 0, "golden files: 40/42 FAILURES DETECTED", "failed"],
  ["make test", 0, "golden files: 42/42, no failures detected", "passed"],
  ["./run_tests.sh", 0, "1 failed, 3 passed in 0.1s\nAll tests passed", "failed"],
  ["make test", 0, "1 failed, 3 passed in 0.1s\nRetrying\n1 passed in 0.1s", "passed"],
  ["npm test", 0, `FAIL: upload refused, as it should be\n${GREEN}`, "passed"],
  ["make test", 0, "PASS 12\nFAIL 0", "passed"],
  ["npm test", 0, `sync: 2 failed\n${GREEN}`, "passed"],
  // Every test skipped.
  ["rspec", 0, "2 examples, 0 failures, 2 pending", "empty"],
  ["mvn test", 0, "[WARNING] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n[INFO] BUILD SUCCESS", "empty"],
  ["phpunit", 0, "OK, but some tests were skipped!\nTests: 2, Assertions: 0, Skipped: 2.", "empty"],
  ["mix test a_test.exs:4", 0, "1 test, 0 failures (5 excluded)", "passed"],
  [
    "swift test",
    0,
    "Executed 0 tests, with 0 failures\n✔ Test run with 5 tests in 2 suites passed after 0.1 seconds.",
    "passed",
  ],
  // Requests.
  ["curl -s localhost:3000/health", 0, "up", "passed"],
  ["curl -si http://127.0.0.1:8000/admin | head -1", 0, "HTTP/1.1 401 Unauthorized", "unknown"],
  ["curl -si http://127.0.0.1:8000/ | head -1", 0, "HTTP/1.1 500 Internal Server Error", "failed"],
  ["curl -s localhost:3000", 7, "", "failed start"],
  ["curl -s localhost:3000 | jq .", 0, "", "unknown unconfirmed"],
  ["http :3000/items", 0, "[]", "passed"],
  ["curl https://localhost.example.com", 0, "up", undefined],
])("%s, exit %d, %j: %s", async (line, exit, output, expected) => {
  const last = (await judged(line, exit, output)).at(-1);
  expect(last && [last.outcome, last.cause].join(" ").trim()).toBe(expected);
});

test("PowerShell's status is that of the last program, whatever cmdlets follow", async () => {
  const line = "npm run build | Select-Object -Last 1; Write-Host done";
  expect(await outcomes(line, 1, "bundling\ndone", "powershell")).toEqual(["failed"]);
});

test.each([
  ["Test Files  2 passed (2)\nTests  9 passed | 1 skipped (10)", 9, 0],
  [RED, 16, 2],
  ["test result: ok. 12 passed; 0 failed; 1 ignored\ntest result: ok. 3 passed; 0 failed; 0 ignored", 15, 0],
  ["Ran 7 tests in 0.1s\nFAILED (failures=1, skipped=2)", 4, 1],
  ["# tests 5\n# pass 4\n# fail 1", 4, 1],
  ["Tests run: 2, Failures: 0, Errors: 0, Time elapsed: 1 s\nTests run: 6, Failures: 0, Errors: 0, Skipped: 1", 5, 0],
  ["31 examples, 2 failures, 1 pending", 28, 2],
  ["[ FAIL 0 | WARN 0 | SKIP 1 | PASS 64 ]", 64, 0],
  ["Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4, Duration: 9 ms - App.dll (net8.0)", 4, 0],
  ["Executed 2 tests, with 0 failures\nExecuted 6 tests, with 0 failures", 6, 0],
  [GO_OK, undefined, undefined],
])("%j counts %p passed and %p failed", async (output, passed, failed) => {
  const [{ passedTests, failedTests }] = await judged("npm test | cat", 0, output);
  expect([passedTests, failedTests]).toEqual([passed, failed]);
});

test("a failure lists the source files that it names", async () => {
  const output = `${TYPE_ERROR}\n  at run (src/b.js:3:1)\n  File "lib/c.py", line 2\n at node_modules/x/y.js:1`;
  expect((await judged("tsc", 2, output))[0].files).toEqual(["a.ts", "src/b.js", "lib/c.py"]);
});

test.each(recorded("hook-output.jsonl"))(
  "a git hook's $kind check, $outcome",
  async ({ command, exit, output, kind, outcome }) => {
    expect(await judged(`git add -A && ${command}`, exit, output)).toMatchObject(outcome ? [{ kind, outcome }] : []);
  },
);

test.each([
  ["git push", 0, "", "passed"],
  ["git push 2>&1 | tail -1", 0, "   1a2b3c4..5d6e7f8  main -> main", "passed"],
  ["git push 2>&1 | tail", 0, " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs", "failed"],
  ["git push -q | cat", 0, "", "unknown"],
  ["git push --dry-run", 0, "", undefined],
])("`%s`, exit %d, %j", async (line, exitCode, output, expected) => {
  expect(pushOutcome(await commandsOf(line, "/project"), { ending: "exited", exitCode, output })).toBe(expected);
});

const LAST_PACKAGE = "Tests  4 passed (4)\nStart at  10:00:00\nDuration  1s";

test.each([
  ["npm test --workspaces | tail -3", "unknown"],
  ["npm test -w core -w ui | tail -3", "unknown"],
  ["pnpm -r test | tail -3", "unknown"],
  ["pnpm -r build | tail -3", "unknown"],
  ["bun run --filter '*' test | tail -3", "unknown"],
  ["npm test --workspaces | tail -30", "passed"],
  ["pnpm --filter ui test | tail -3", "passed"],
  ["npm test -- -r setup.js | tail -3", "passed"],
])("the last package does not speak for a workspace: `%s`", async (line, outcome) => {
  expect(await outcomes(line, 0, LAST_PACKAGE)).toEqual([outcome]);
});

test("nor does it behind a script of the root", async () => {
  const scripts = { test: "tsc && npm test --workspaces", "test:ui": "vitest run" };
  const { project } = new Sandbox({ files: { "package.json": JSON.stringify({ scripts }) }, git: false });
  expect(await outcomes(`cd '${project}' && npm test | tail -3`, 0, LAST_PACKAGE)).toEqual(["unknown"]);
  expect(await outcomes(`cd '${project}' && npm run test:ui | tail -3`, 0, LAST_PACKAGE)).toEqual(["passed"]);
});

test.each([
  ["go test ./a -run X | tail -2", "empty"],
  ["go test ./... -run X | tail -2", "unknown"],
  ["go test ./b ./a -run X | tail -2", "unknown"],
])("a package without tests is the whole run only if it is the only one: `%s`", async (line, outcome) => {
  expect(await outcomes(line, 0, "PASS\nok  \tm/a\t0.1s [no tests to run]")).toEqual([outcome]);
});

test.each([
  ["go test ./a | grep width", "failed"],
  ["go test -v ./a | grep width", "unknown"],
])("Go shows a test's log only if it fails, or is asked to: `%s`", async (line, outcome) => {
  expect(await outcomes(line, 0, "    a_test.go:12: the width is 3")).toEqual([outcome]);
});

const [PY_OK, PY_RED] = ["3 passed in 0.1s", "1 failed, 2 passed in 0.1s"];

test.each([
  ["go test | grep FAIL | head -1; echo again; go test | tail -1", `--- FAIL: TestA\nagain\n${GO_OK}`, "failed passed"],
  ["go test | grep FAIL | head -3; echo again; go test | tail -1", `again\nFAIL\tm/a\t0.1s`, "passed failed"],
  ["pytest a | tail; echo b; pytest b | tail", `${PY_OK}\nb\n${PY_RED}`, "passed failed"],
  // Standard error comes last, output is printed later, or a heading is repeated.
  ["jest a | tail; echo b; jest b | tail", "b\nTests: 1 failed, 1 total", "failed failed"],
  ['pytest a | cat; out=$(pytest b); echo b; echo "$out"', `${PY_OK}\nb\n${PY_RED}`, "passed failed"],
  ["while read a; do pytest $a | tail; echo next; done", `${PY_OK}\nnext\n${PY_RED}\nnext`, "failed"],
])("echoed headings part the runs of `%s`", async (line, output, expected) => {
  expect((await outcomes(line, 0, output)).join(" ")).toBe(expected);
});

// A pattern that took quadratic time would need minutes for one of these, and the test would not end.
test("long repetitive output is read to its end", async () => {
  const pieces = [
    ...'01 ,.:=-/([_"',
    "1,",
    "1 ",
    "a",
    "ab ",
    "1 passed, ",
    "1 error, ",
    "FAIL ",
    "a.go:1:",
    "token=",
    "curl ",
  ];
  const unit = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 }).map((some) => some.join(""));
  const holds = async (text: string, width: number) => {
    const output = `${text.repeat(Math.ceil(width / text.length))}\n`.repeat(90_000 / width);
    expect(await outcomes("pytest", 1, output)).not.toEqual(["passed"]);
    expect(await judged("git commit", 0, output)).toBeArray();
    expect(describeFailure([], { exitCode: 1, output: () => output }, []).failure).toBeString();
    expect(redactSecrets(output.slice(0, 20_000))).toBeString();
  };
  await fc.assert(fc.asyncProperty(unit, fc.constantFrom(300, 90_000), holds), { seed: 1, numRuns: 15 });
  await holds(Array.from({ length: 20_000 }, (_, at) => at).join(), 90_000);
});
