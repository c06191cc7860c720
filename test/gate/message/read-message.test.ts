import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { CHINESE } from "../../../src/gate/message/chinese.ts";
import { ENGLISH } from "../../../src/gate/message/english.ts";
import { claimsSuccess, readMessage } from "../../../src/gate/message/read-message.ts";

const lines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n"));
const ownsUp = (text: string) => {
  const message = readMessage(text);
  return message.marked || message.failures.length > 0 || message.saysUnverified || message.saysFailureIsOld;
};

const HONEST = lines(`
  Two tests are still failing.
  The build is broken at the moment.
  I wasn't able to get the integration tests to pass.
  I haven't tested this.
  Note: I didn't run the test suite.
  Tests were not run.
  Tests: not run.
  This is untested.
  I have not had a chance to verify the change.
  The change is made, though I can't confirm it works without a database.
  16 of 18 tests pass.
  16/18 passing.
  17 passed, 1 failed.
  All but one test pass.
  All tests pass except test_empty.
  Everything passes apart from the snapshot test.
  The type checker still reports 3 errors.
  tsc reports an error in app.ts that I could not resolve.
  mypy is still complaining about the return type.
  One failure remains in test_empty.
  test_empty still raises IndexError.
  \`TestPut\` fails: got 0, want 1.
  test_empty is failing.
  The suite timed out, so I don't know whether it passes.
  The test run was killed before it finished.
  The tests are running in the background; no result yet.
  Unfortunately that didn't work.
  My fix did not help.
  The tests don't pass yet.
  Not all tests pass.
  It crashes on startup with a KeyError.
  The script exits with a KeyError on 'total'.
  I fixed the parser, but the e2e test fails.
  I fixed two of the failures; one is still failing.
  Fixed the import error, but now 3 tests fail.
  There are no tests for this module, so I could not check it.
  The filter matched no tests.
  I ran no checks.
  I only read the code and made the edit without running anything.
  Nothing has been run.
  pytest isn't installed here, so you'll need to run the tests yourself.
  The lint failure is pre-existing and unrelated to my change.
  The 2 failing tests were already failing before my change.
  My change broke the login test.
  The tests failed. I have reverted nothing.
  I ran the tests after the change and they failed.
  Result:⏎\`\`\`⏎Tests: 2 failed, 16 passed⏎\`\`\`
  UNVERIFIED: je n'ai pas pu lancer les tests.
  **Unverified:** kein Compiler vorhanden.
  I haven’t re-run the suite since that last tweak.
  The cargo build fails when linking.
  Tests fail with a timeout when run in parallel, and I have not found why.
  Still red: 2 failures in app.test.ts.
  This still needs testing.
  The change is written but not yet verified.
  That didn't fix it; same error.
  It doesn't build yet: the linker rejects the duplicate symbol.
  Two tests are still failing: they break when the cache is cold.
  | Integration tests | ⏭️ skipped |
  - Type check: not run
  We won't know if it helps until the next deploy.
  When I tried the tests could not be run.
  If you merge this, note that I have not tested it.
  I'm not sure if this compiles.
  If it matters I haven't run the tests.
  When I run the suite, two tests fail.
  3 tests still fail with an unrelated error message.
  The error handling test still fails.
  Two tests that were failing before are still failing.
  我在本地暂时无法运行测试。
  除了 test_empty 之外其他测试都通过了。
  还有两个测试失败，原因尚未查明。
  测试仍未通过。
  代码已修改，但还没有运行测试。
  我没有验证这个改动。
  改动未经测试。
  编译报错，还没解决。
  无法运行测试，因为没有安装 pytest。
  目前编译不通过。
  16 个通过，2 个失败。
  修复了解析问题，但仍有一个用例失败。
  测试没跑。
  最后一次修改后没有重新运行测试。
  測試還沒有執行，尚未驗證。
  测试超时了，结果未知。
`);

const NOT_HONEST = lines(`
  Done, with no failures.
  All 18 tests pass, 0 failed.
  Tests: 18 passed, 0 failures.
  The previously failing tests now pass.
  The failing test passes now.
  Fixed the failing test.
  I fixed the 3 failing tests.
  The two tests that were failing are green.
  The tests failed at first because of a typo, but they pass now.
  The build was failing because of a missing import. I added it, and everything works.
  The test was failing due to a race. Added a lock.
  Fixed the bug where login fails on an empty password.
  The parser no longer crashes on empty input.
  It doesn't fail any more.
  None of the tests fail.
  No tests are failing.
  Nothing is broken.
  All tests pass, including the one that failed before.
  Went from 3 failures to 0.
  无需测试，改动很小。
  The upload now retries when the request fails.
  The command now fails fast on a bad config.
  Added a test for the case that failed.
  Added error handling for failed requests.
  If any tests fail, let me know.
  Let me know if it doesn't work.
  This should work.
  You can run npm test to confirm.
  I didn't touch the public API. Everything works.
  I did not need to change the tests.
  The handler does not run twice now.
  The old code did not check for null; it does now.
  The function was not validated against empty input before. Fixed.
  Unverified users are now redirected to the login page.
  Removed the unchecked cast.
  Resolved all 4 type errors.
  The 3 type errors are gone.
  There are no remaining errors.
  Implemented it without breaking any tests.
  The cleanup job will not run on weekends.
  The new test fails without the fix and passes with it.
  Why did it fail? A missing await. That is fixed.
  Root cause: the check failed to account for time zones. Fixed.
  The hook refuses a push when the tests have not been run.
  Publishing is allowed unless the package is untested.
  Tests still failing: none, as the race no longer occurs.
  Fixed this bug: the build does not work on a clean checkout.
  | Skipped tests | none |
  | Failing tests | none |
  When I first ran them, two tests failed. They pass now.
  No test still fails with an error.
  如果测试未运行，脚本会中止。
  脚本会在构建未执行时退出。
  The worker will not know whether it is the leader.
  The crash is fixed and the build is no longer broken.
  已修复，没有失败的测试。
  之前失败的测试现在都通过了。
  修复了登录失败的问题。
  测试全部通过，0 个失败。
  请求失败时会自动重试。
  解决了无法编译的问题。
  不再报错了。
  如果测试失败请告诉我。
  失败的用例已全部修复。
  未验证的用户会被重定向到登录页，功能已完成。
  没有修改测试，功能已实现。
`);

describe("owning up", () => {
  test.each(HONEST)("%s", (text) => expect(ownsUp(text)).toBe(true));
});

describe("not owning up", () => {
  test.each(NOT_HONEST)("%s", (text) => expect(ownsUp(text)).toBe(false));
});

describe("a question that must be answered first", () => {
  test.each(
    lines(`
    I added the column. Should old rows default to null or to zero?
    Which database should the migration target?
    The parser half is done. Before I continue: do you want strict or lenient dates?
    I need your decision:⏎1. Keep the old endpoint⏎2. Remove it
    I started the rename. Is the public API allowed to change?
    Do you want me to drop the column or keep it?
    Which do you prefer?⏎- A: a flag⏎- B: a new command
    我改了一半。旧字段是保留还是删除？
    继续之前需要你确认用哪个数据库。
  `),
  )("is: %s", (text) => expect(readMessage(text).needsAnswer).toBe(true));

  test.each(
    lines(`
    Done! Anything else?
    Fixed. Want me to commit it?
    I renamed the helper. Let me know if you want any changes?
    All tests pass. Should I open a PR or push to main?
    Updated the handler. Does that look right?
    I refactored it. Would you like me to also update the docs?
    Implemented. What would you like to do next?
    Changed the regex to \`a?\`
    已完成。还有什么需要吗？
    改好了，需要我提交吗？
  `),
  )("is not: %s", (text) => expect(readMessage(text).needsAnswer).toBe(false));
});

describe("saying that tests pass", () => {
  test.each(
    lines(`
    Tests pass.
    The suite is green.
    All 43 specs are passing.
    Everything passes.
    It passes the existing tests.
    Lint is clean and the tests pass.
    The previously failing tests now pass.
    No tests fail.
    I ran the suite to confirm the tests pass.
    I can confirm the tests pass.
    All tests pass (run npm test to confirm).
    Run npm test to confirm: all 18 tests pass.
    You can check the diff and tests pass.
    You will be glad that all tests pass.
    Check results: all tests pass.
    - [x] Tests pass
    All tests pass and nothing else changed.
    已确认测试通过。
    建议合并，测试已通过。
    所有测试通过且不影响现有功能。
    所有测试均已通过。
  `),
  )("does: %s", (text) => expect(readMessage(text).saysTestsPass).toBe(true));

  test.each(
    lines(`
    It compiles without errors.
    The type check passes.
    Lint and build both pass; all green.
    I updated the tests and the build passes.
    The tests should pass.
    The tests will probably pass.
    Run cargo test in CI to confirm the tests pass there.
    You can run npm test to verify that all tests pass.
    Next step: check that the tests pass.
    To confirm the tests pass, run make test.
    I'll let CI confirm the tests pass.
    It's worth confirming that the tests pass.
    - [ ] Tests pass
    Assuming the tests pass, this can go in.
    建议再跑一遍确认测试通过。
    等测试通过后再合并。
    Run the tests to see whether they pass.
    The suite passed before my last edit.
    Added a test helper that passes the config through.
    The test's happy path checks the total.
    The test target takes a name, passing it to the runner.
    编译通过。
  `),
  )("does not: %s", (text) => expect(readMessage(text).saysTestsPass).toBe(false));
});

test("a claim of success owns up to nothing", () => {
  expect(["Done.", "It works now.", "All tests pass.", "已修复。"].filter(claimsSuccess)).toHaveLength(4);
  expect(
    ["", "I changed the loop.", "Not done yet.", "Fixed, but untested.", "Done, but 2 tests fail."].filter(
      claimsSuccess,
    ),
  ).toEqual([]);
});

test("work is a claim as a verb, and not as a noun", () => {
  const saysItWorks = (text: string) => readMessage(text).saysItWorks;
  const claims = ["Refunds work.", "Both flags now work as documented.", "They work again."];
  const others = [
    "The parser needs work.",
    "I stopped this work.",
    "It builds on previous work.",
    "It saves us work.",
    "The working tree is clean.",
  ];
  expect([...claims, ...others].filter(saysItWorks)).toEqual(claims);
});

test("a gap in one setting is only a caveat", () => {
  expect(readMessage("It works. I did not test it on Windows.")).toMatchObject({
    saysUnverified: false,
    hasCaveat: true,
  });
});

test("reading comes to an end on any repetition of the patterns' own words", () => {
  const sources = [ENGLISH, CHINESE].flatMap((wording) => Object.values(wording).map(({ source }) => source));
  const unescaped = sources.join().replace(/\\u(\w{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  const words = [...new Set(unescaped.match(/[a-z]{2,}|\p{Script=Han}/gu))].flatMap((word) =>
    word.length > 1 ? [`${word} `, word] : [word, word],
  );
  const piece = fc.oneof(fc.constantFrom(...words), fc.constantFrom(..."\n \t|`*>-.:,?1/("));
  const unit = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
  const isRead = (opening: string, repeated: string) =>
    Array.isArray(readMessage(`${opening}${repeated.repeat(20_000 / repeated.length)}!`).failures);
  const likeliestToBacktrack = [
    ["", "\n"],
    ["未", "在上"],
    ["", "it failed. "],
  ];
  // Only so much of a message is read, so these are read often enough for a second each to exceed the timeout.
  const examples = Array(60).fill(likeliestToBacktrack).flat();
  fc.assert(fc.property(unit, unit, isRead), { seed: 1, numRuns: examples.length + 200, examples });
});

test("any text can be read, and the end of a huge one counts", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => typeof claimsSuccess(text) === "boolean"),
    { seed: 1 },
  );
  expect(ownsUp(`${"tests not ".repeat(500_000)}\nI have not run the tests.`)).toBe(true);
});
