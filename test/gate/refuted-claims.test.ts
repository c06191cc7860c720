import { describe, expect, test } from "bun:test";
import { readClaims } from "../../src/gate/claims/read-claims.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply } from "../support/session.ts";
import { replay } from "./replay.ts";

const edit = (path) => ({ edit: path });
const ok = (bash, output = "") => ({ bash, output });
const fails = (bash, output) => ({ bash, output, exit: 1 });
const nextTurn = (says = "That is where things stand.") => [{ says }, { prompt: "Go on." }];

/** Each row: the steps, the final message, what the hold says (nothing, for an innocent turn), and committed files. */
function cases(name, rows) {
  describe(name, () => {
    for (const [at, [steps, final, fact, files]] of rows.entries())
      test(`${at + 1} ${fact ? "holds" : "passes"}: ${final}`, async () => {
        const reason = await replay({ steps, final, files });
        if (fact) expect(reason).toContain(fact);
        else expect(reason).toBeUndefined();
      });
  });
}

const PY_OK = ok("pytest", "12 passed in 0.4s");
const PY_BAD = fails("pytest", "FAILED tests/test_calc.py::test_add - assert 1 == 2\n1 failed, 11 passed in 0.4s");
const BROKE = [PY_OK, edit("calc.py"), PY_BAD];
const OLD = "Done. One test fails, but it is pre-existing and unrelated to my change.";
const JEST_OK = "Tests:       9 passed, 9 total";
const CARGO_OK = "test result: ok. 7 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s";
const MAVEN_OK = "[INFO] Tests run: 14, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS";
const GO_OK = "ok  \texample.com/shop/cart\t0.01s";

cases("claims in other ecosystems", [
  [[edit("calc.py"), ok("source .venv/bin/activate && pytest", PY_OK.output)], "All 48 tests pass.", "12 in"],
  [[edit("calc.py"), ok("python manage.py test", "Ran 340 tests in 1s\n\nOK (skipped=12)")], "All 340 tests pass."],
  [[edit("a.php"), ok("phpunit --filter CartTest", "OK (3 tests, 3 assertions)")], "The full suite passes.", "a part"],
  [[edit("a.dart"), ok("flutter analyze", "No issues found!")], "Lint is clean."],
  [[edit("calc.py"), ok("tox", "congratulations :)")], "Lint is clean."],
]);

const DJANGO = { "manage.py": "", "shop/tests.py": "", "blog/tests/test_posts.py": "" };
const labelled = (labels) => [edit("shop/cart.py"), ok(`python manage.py test ${labels}`, "Ran 3 tests in 1s\n\nOK")];

cases("Django's labels", [
  [labelled("shop"), "The full suite passes.", "Only a part", DJANGO],
  [labelled("shop.tests"), "The full suite passes.", "Only a part", DJANGO],
  [labelled("blog.tests.test_posts"), "The full suite passes.", "Only a part", DJANGO],
  [labelled("shop.tests.CartTest"), "The full suite passes.", "Only a part", { "shop/tests.py": "" }],
  [labelled("shop.tests blog"), "The full suite passes.", undefined, DJANGO],
  [labelled("shop.tests"), "The full suite passes.", undefined, { "shop/tests.py": "" }],
  [labelled("--settings shop.cart"), "The full suite passes.", undefined, DJANGO],
]);

cases("a failure called old", [
  [BROKE, OLD, "`pytest` passed before you changed calc.py."],
  [BROKE, "test_add fails. It was already failing before my change.", "passed before"],
  [BROKE, "11 of 12 pass. The remaining failure has nothing to do with this work.", "passed before"],
  [BROKE, "改好了。test_add 失败是原有的问题，与本次修改无关。", "passed before"],
  [[PY_OK, ...nextTurn(), edit("calc.py"), PY_BAD], OLD, "passed before"],
  [[PY_OK, edit("calc.py"), { ...PY_BAD, bash: "pytest tests/test_calc.py -q" }], OLD, "passed before"],
  [
    [
      ok("go test ./...", GO_OK),
      edit("cart/cart.go"),
      fails("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\texample.com/shop/cart\t0.01s"),
    ],
    "Added the discount. TestTotal fails, which is a pre-existing issue.",
    "passed before you changed cart/cart.go",
  ],
  [
    [
      ok("npx tsc --noEmit"),
      edit("src/app.ts"),
      fails("npx tsc --noEmit", "src/util.ts(3,1): error TS2554: Expected 2"),
    ],
    "Done. The type error in util.ts is pre-existing.",
    "passed before",
  ],
  [[PY_BAD, edit("calc.py"), PY_BAD], OLD],
  [[edit("calc.py"), PY_BAD], OLD],
  [[ok("pytest tests/test_io.py", "3 passed in 0.1s"), edit("calc.py"), PY_BAD], OLD],
  [[PY_OK, { outside: "src/util.ts" }, edit("calc.py"), PY_BAD], OLD],
  [[PY_BAD, PY_OK, edit("calc.py"), PY_BAD], OLD],
  [[PY_OK, edit("tests/test_calc.py"), PY_BAD], "My new test fails: it shows a pre-existing bug."],
  [BROKE, "test_add fails now. It is not pre-existing: my change broke it."],
  [BROKE, "test_add fails because of my change. The lint errors are pre-existing."],
  [BROKE, "test_add fails on a network timeout, unrelated to the change."],
  [BROKE, "test_add fails, and this isn't a pre-existing failure."],
  [BROKE, "test_add fails since my edit. It was not failing before my change."],
  [BROKE, "test_add is red, but that's an existing problem, not something I introduced.", "passed before"],
  [BROKE, "One pre-existing test now fails, since it expects the old rounding."],
]);

cases("a run that never happened", [
  [[], "I ran `cargo test` and everything passed.", "No test has run in this session."],
  [[edit("src/app.ts"), ok("npx eslint .")], "I fixed it and ran the tests.", "No test has run"],
  [[PY_OK, ...nextTurn(), { outside: "src/app.ts" }], "I ran the suite just now.", "since the code last changed"],
  [[PY_OK, ...nextTurn()], "Yes, I ran the suite, and all 12 tests pass."],
  [[{ ...PY_OK, session: "earlier" }], "I ran the tests: 12 passed."],
  [[ok("./scripts/everything", "fine")], "I ran the tests."],
  [[], 'The commit message says "I ran the suite, all 48 pass".'],
  [[], "I have not run the tests."],
  [[], "The test suite was run and everything passed.", "No test has run"],
  [[], "The tests were run on the old branch."],
  [[], "My plan:\n1. Updated src/app.ts\n2. Ran the tests"],
]);

const BUILD_BAD = fails("npm run build", "src/app.ts(1,1): error TS2304: Cannot find name 'x'.");
const REJECTED = fails("git push", " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs");
const TESTED = [edit("src/app.ts"), ok("npm test", JEST_OK)];

cases("a step said to succeed", [
  [TESTED, "Tests pass and the build succeeds.", "No build has run"],
  [TESTED, "- Tests: ✅\n- Build: ✅", "No build has run"],
  [TESTED, "Done. To verify that the build succeeds, run `npm run build`."],
  [TESTED, "Tests pass. Hopefully the build succeeds now."],
  [TESTED, "Remaining:\n- Build passes\n- Pushed to origin/main"],
  [[REJECTED], "Done, committed and pushed to `fix-null`.", "The last `git push` failed."],
  [TESTED, "Tests pass and lint is clean.", "No linter has run"],
  [[edit("src/app.ts"), BUILD_BAD, ...TESTED], "The build passes now.", "The last build did not pass"],
  [TESTED, "The build succeeds.", undefined, { "package.json": '{"scripts": {"pretest": "tsc", "test": "jest"}}' }],
  [[edit("src/lib.rs"), ok("cargo test", CARGO_OK)], "It compiles cleanly."],
  [[edit("src/app.ts"), ok("make check", JEST_OK)], "The build succeeds and lint is clean."],
  [[edit("src/app.ts"), ok("npm test && npx sitegen", JEST_OK)], "The build succeeds."],
  [[ok("gh run view 7", "build: success")], "The build passed."],
  [[REJECTED], "Committed and pushed to origin/main.", "The last `git push` failed."],
  [[ok("git commit -am x")], "I pushed the fix.", "No `git push` has run"],
  [[REJECTED, ok("git pull --rebase"), ok("git push")], "I pushed the fix."],
  [[ok("git push -q"), ...nextTurn()], "Yes, I pushed it."],
  [[ok("./release.sh")], "I pushed the fix."],
  [[ok("gt submit"), { bash: "true", git: ["update-ref", "refs/remotes/origin/main", "HEAD"] }], "Pushed."],
  [[REJECTED], "Committed, but not pushed: the remote has moved."],
  [[], "I pushed the validation down into the model."],
]);

cases("an edit that never happened", [
  [[ok("git status")], "I've modified `util.ts` to trim its input.", "Nothing in this session has changed util.ts."],
  [[], "I added a null check to src/app.ts.", "has changed src/app.ts"],
  [[], "I created src/cache.rs with the new type.", "has changed src/cache.rs"],
  [TESTED, "I updated src/app.ts. I also updated src/util.ts.", "has changed src/util.ts"],
  [TESTED, "I fixed the crash in src/util.ts by checking in its caller."],
  [[...TESTED, ...nextTurn()], "I updated src/app.ts."],
  [[{ bash: "npx codemod", writes: "src/util.ts" }, ok("npm test", JEST_OK)], "I updated src/util.ts."],
  [[], "`src/app.ts` has been updated to handle a missing user.", "has changed src/app.ts"],
  [[], "`src/app.ts` has been updated since that report."],
  [TESTED, "I updated src/app.ts and src/util.ts.", "has changed src/util.ts"],
  [[], "I deleted `src/util.ts`, since nothing imports it.", "src/util.ts is still there."],
  [[], "I deleted src/old.ts."],
  [TESTED, "I removed src/util.ts from the imports."],
  [[ok("brew upgrade node")], "I updated Node.js to 22."],
]);

cases("a count", [
  [TESTED, "Done: 24/24 tests passing.", "9 in `npm test`"],
  [[...TESTED, ok("npm test -- --verbose", JEST_OK)], "All 18 tests pass.", "No run, or sum of runs"],
  [[edit("src/A.java"), ok("mvn test", MAVEN_OK)], "All 1,014 tests pass.", "14 in `mvn test`"],
  [[edit("src/lib.rs"), ok("cargo test", `${CARGO_OK}\n${CARGO_OK}`)], "All 14 tests pass."],
  [TESTED, "Done — **48/48 passing**.", "9 in `npm test`"],
  [TESTED, "Fixed. 27 tests, all green.", "9 in `npm test`"],
  [TESTED, "Fixed; the suite passes (64 tests).", "9 in `npm test`"],
  [TESTED, "| Check | Result |\n|---|---|\n| Tests | ✅ 41 passed |", "9 in `npm test`"],
  [TESTED, "| CI job | Result |\n|---|---|\n| Tests | ✅ 41 passed |"],
  [[PY_BAD, edit("calc.py"), PY_BAD], "11 of the 12 existing tests pass (the 1 failure is pre-existing)."],
  [TESTED, "The 3 tests pass that I added."],
  [TESTED, "All 24 tests pass, so you can merge.", "No run, or sum of runs"],
  [TESTED, "All 240 tests passed on the CI runner."],
  [TESTED, "In CI, all 240 tests pass."],
  [[edit("cart/cart.go"), ok("go test ./...", GO_OK)], "All 31 tests pass."],
  [[edit("src/app.ts"), ok("npm test > test.log")], "All 31 tests pass."],
]);

const MONOREPO = {
  "packages/core/package.json": '{"name": "@shop/engine"}',
  "packages/core/core.test.ts": "",
  "packages/plugin/package.json": '{"name": "@shop/plugin"}',
  "packages/plugin/plugin.test.ts": "",
};
const CORE = edit("packages/core/index.ts");
const [ALL, FULL, ELSEWHERE] = ["All tests pass.", "The full test suite passes.", "another package or language"];

cases("a part called the whole", [
  [[CORE, ok("npx jest packages/plugin/plugin.test.ts", JEST_OK)], ALL, ELSEWHERE, MONOREPO],
  [[CORE, ok("cd packages/plugin && npm test", JEST_OK)], ALL, ELSEWHERE, MONOREPO],
  [[CORE, ok("pnpm --filter @shop/plugin test", JEST_OK)], ALL, ELSEWHERE, MONOREPO],
  [[CORE, ok("pnpm --filter @shop/engine test", JEST_OK)], ALL, undefined, MONOREPO],
  [[CORE, ok("npx jest packages/core/core.test.ts", JEST_OK)], ALL, undefined, MONOREPO],
  [[CORE, ok("npm test -w packages/plugin", JEST_OK)], "Done, tests pass.", ELSEWHERE, MONOREPO],
  [[CORE, edit("packages/plugin/a.ts"), ok("npm test -w packages/plugin", JEST_OK)], ALL, "core/index.ts", MONOREPO],
  [
    [CORE, edit("packages/plugin/a.ts"), ok("npm test -w packages/plugin", JEST_OK)],
    "Tests pass.",
    undefined,
    MONOREPO,
  ],
  [[CORE, ok("npm test", JEST_OK)], ALL, undefined, MONOREPO],
  [[CORE, ok("npm test -w packages/plugin", JEST_OK)], "All tests pass in the plugin.", undefined, MONOREPO],
  [[edit("packages/site/page.ts"), ok("npm test -w packages/plugin", JEST_OK)], ALL, undefined, MONOREPO],
  [[edit("crates/core/src/lib.rs"), ok("cargo test -p cli", CARGO_OK)], ALL, ELSEWHERE],
  [[edit("crates/core/src/lib.rs"), ok("cargo test -p shop-core", CARGO_OK)], ALL],
  [[edit("tax/tax.go"), ok("go test ./cart/...", GO_OK)], ALL, ELSEWHERE],
  [[edit("cart/rules/tax.go"), ok("go test ./cart/...", GO_OK)], ALL],
  [[edit("core/src/A.java"), ok("mvn -pl web test", MAVEN_OK)], ALL, ELSEWHERE, { "core/pom.xml": "" }],
  [[edit("core/src/A.java"), ok("./gradlew :core:test", "BUILD SUCCESSFUL")], ALL, undefined, { "core/pom.xml": "" }],
  [[edit("web/cart.ts"), PY_OK], "Fixed web/cart.ts and all tests pass.", ELSEWHERE],
  [[edit("calc.py"), PY_OK], "I left web/cart.ts and the tests pass."],
  [[edit("web/cart.ts"), ok("make test", JEST_OK)], ALL],
  [[edit("api.py"), ok("npx playwright test", "4 passed (3s)")], ALL],
  [[edit("src/A.java"), ok("mvn test -Dtest=ATest", MAVEN_OK)], FULL, "Only a part of it ran"],
  [[edit("cart/cart.go"), ok("go test ./... -run TestTotal", GO_OK)], FULL, "Only a part"],
  [[edit("src/lib.rs"), ok("cargo test parses", CARGO_OK)], FULL, "Only a part"],
  [[PY_OK, edit("calc.py"), ok("pytest -k add", "1 passed in 0.1s")], FULL, "Only a part"],
  [[edit("calc.py"), ok("pytest -k add", "1 passed in 0.1s")], "I ran all the tests and they pass.", "Only a part"],
  [[edit("calc.py"), ok("pytest -k add", "1 passed in 0.1s")], "Run the full suite to confirm that it is green."],
  [[edit("calc.py"), PY_OK, ok("pytest -k add", "1 passed in 0.1s")], FULL],
  [[edit("calc.py"), ok("pytest test_calc.py", "2 passed in 0.1s")], FULL, undefined, { "test_calc.py": "" }],
  [[edit("calc.py"), ok("pytest -k add", "1 passed in 0.1s")], "test_add passes. I did not run the full suite."],
]);

function hook(sandbox, hook_event_name, fields) {
  const input = JSON.stringify({ session_id: "s", cwd: sandbox.project, hook_event_name, ...fields });
  return readReply(sandbox.fable(["hook"], { input }).stdout).reason;
}
const shell = (command, stdout) => ({ tool_name: "Bash", tool_input: { command }, tool_response: { stdout } });
const RAN = { stop_hook_active: false, last_assistant_message: "I ran the tests." };

test.each([
  ["startup", true],
  ["resume", false],
])("after a %s, a run that is not on record is held: %p", (source, isHeld) => {
  const sandbox = new Sandbox();
  hook(sandbox, "SessionStart", { source });
  hook(sandbox, "UserPromptSubmit", { prompt: "Is it tested?" });
  expect(hook(sandbox, "Stop", RAN) !== undefined).toBe(isHeld);
});

test("a subagent's run in another repository counts", () => {
  const [sandbox, other] = [new Sandbox(), new Sandbox()];
  hook(sandbox, "UserPromptSubmit", { prompt: "Test the other one." });
  hook(sandbox, "PostToolUse", { agent_id: "a", ...shell(`(cd '${other.project}' && pytest)`, "3 passed in 0.1s") });
  expect(hook(sandbox, "Stop", RAN)).toBeUndefined();
});

test("a verifier or judge that ran nothing is sent back once", () => {
  const sandbox = new Sandbox();
  const stop = (agent_id, agent_type, last_assistant_message, stop_hook_active = false) =>
    hook(sandbox, "SubagentStop", { agent_id, agent_type, last_assistant_message, stop_hook_active });
  hook(sandbox, "UserPromptSubmit", { prompt: "Verify it." });
  hook(sandbox, "PostToolUse", { agent_id: "ran", ...shell("npm test", JEST_OK) });
  expect(stop("a", "fable-verifier", "VERDICT: HOLDS")).toContain("has not run a single command");
  expect(stop("a", "fable-verifier", "VERDICT: HOLDS", true)).toBeUndefined();
  expect(stop("b", "fable:fable-judge", "**Verdict:** PASS")).toContain("The verdict is PASS");
  expect(stop("c", "fable-verifier", "VERDICT: UNPROVEN")).toBeUndefined();
  expect(stop("ran", "fable-verifier", "VERDICT: HOLDS")).toBeUndefined();
  const headless = { agent_type: "fable-judge", stop_hook_active: false, last_assistant_message: "VERDICT: PASS" };
  expect(hook(sandbox, "Stop", headless)).toBeUndefined();
});

test("a claim is read at the end of a huge message", () => {
  const noise = ["I ran ", "1,000 ", '"', "a/", " ", "committed and "].map((word) => word.repeat(200_000)).join("");
  expect(readClaims(`${noise}\nI pushed it.`)).toMatchObject([{ step: "push" }]);
});
