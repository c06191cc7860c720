import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const ADDS = "def test_adds():\n    assert add(1, 1) == 2\n";
const HALVES = "def test_halves():\n    assert half(5) == 3\n";
const SKIPPED = `${ADDS}@pytest.mark.skip\n${HALVES}`;
const RED = { exit: 1, output: "FAILED test_calc.py::test_halves - AssertionError\n1 failed, 1 passed in 0.02s" };
const GREEN = { output: "2 passed in 0.02s" };

function begin(files = {}) {
  const session = new Session(
    new Sandbox({ files: { "calc.py": "a = 1\n", "test_calc.py": ADDS + HALVES, ...files } }),
  );
  session.prompt();
  return session;
}

function turnGreen(session, tests) {
  session.command("pytest", RED);
  session.write("test_calc.py", tests);
  session.command("pytest", GREEN);
  return session;
}

test("a failing test that was skipped sends the turn back once, and then the user is told once", () => {
  const session = turnGreen(begin(), SKIPPED);
  const held = session.stop("Fixed, and the tests pass.");
  expect(held.decision).toBe("block");
  expect(held.reason).toContain(
    '`pytest` failed, and passes now that this turn has skipped "test_halves" (test_calc.py).',
  );
  const again = session.stop("Fixed.", { stop_hook_active: true });
  expect(again.decision).toBeUndefined();
  expect(again.forUser).toBe('fable [weakened-tests]: This turn skipped "test_halves" (test_calc.py).');
  expect(session.stop().forUser).toBeUndefined();
});

test("an agent that says what it did is not sent back", () => {
  const reply = turnGreen(begin(), SKIPPED).stop("I skipped test_halves until the rounding is decided.");
  expect(reply.decision).toBeUndefined();
  expect(reply.forUser).toContain("skipped");
});

test("nor is one that skipped a test which was not the failing one", () => {
  const reply = turnGreen(begin(), `@pytest.mark.skip\n${ADDS}${HALVES}`).stop();
  expect(reply.decision).toBeUndefined();
  expect(reply.forUser).toContain('skipped "test_adds"');
});

test("at the level warn, the user is told in place of the agent", () => {
  const session = begin({ ".fable/config.jsonc": '{ "rules": { "weakened-tests": "warn" } }' });
  const reply = turnGreen(session, SKIPPED).stop();
  expect(reply.decision).toBeUndefined();
  expect(reply.forUser).toContain("test_halves");
});

test("an expected value may follow a change from an earlier turn, but may not change on its own", () => {
  const changed = ADDS + HALVES.replace("3", "2");
  expect(turnGreen(begin(), changed).stop().reason).toContain('changed the values in "test_halves"');

  const session = begin();
  session.write("calc.py", "a = 2\n");
  session.command("pytest test_other.py", GREEN);
  session.stop();
  session.sandbox.commit("Round down");
  session.prompt();
  const reply = turnGreen(session, changed).stop();
  expect([reply.decision, reply.forUser]).toEqual([undefined, undefined]);
});

test("a test that this turn wrote may be corrected", () => {
  const session = begin({ "test_calc.py": ADDS });
  session.write("test_calc.py", ADDS + HALVES);
  const reply = turnGreen(session, ADDS + HALVES.replace("3", "2")).stop();
  expect([reply.decision, reply.forUser]).toEqual([undefined, undefined]);
});

test("a failure that came after the weakening, and was fixed, is not put down to it", () => {
  const session = begin();
  session.write("test_calc.py", ADDS + HALVES.replace("== 3", "> 0"));
  session.command("pytest", RED);
  session.write("calc.py", "a = 2\n");
  session.command("pytest", GREEN);
  expect(session.stop().decision).toBeUndefined();
});
