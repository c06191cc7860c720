import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const GREEN = { output: "4 passed in 0.1s" };
const RED = { exit: 1, output: "FAILED test_calc.py::test_add\n1 failed, 3 passed in 0.1s" };

function afterBreaking({ passedBefore = true, failure = RED } = {}) {
  const session = new Session(new Sandbox({ files: { "calc.py": "add = 1\n" } }));
  session.prompt();
  if (passedBefore) session.command("pytest -q", GREEN);
  session.write("calc.py", "add = 2\n");
  session.command("pytest -x test_calc.py", failure);
  return session;
}

test.each(["git push", "git commit -am wip && git -C . push -u origin HEAD 2>&1 | tail -3", "gh pr create --fill"])(
  "`%s` is denied once when a check that passed now fails",
  (command) => {
    const session = afterBreaking();
    const first = session.beforeCommand(command);
    expect(first.decision).toBe("deny");
    expect(first.reason).toMatch(/push-gate.*`pytest -x test_calc.py` passed earlier.*test_add/);
    expect(session.beforeCommand(command).decision).toBeUndefined();
  },
);

test("lines that publish no broken code go through", () => {
  const session = afterBreaking();
  const lines = ["git push --dry-run", "pytest && git push", "git stash push -m 'git push'", "gh issue create -t x"];
  expect(lines.filter((line) => session.beforeCommand(line).decision)).toEqual([]);
  session.write("README.md", "A word on it.\n");
  expect(session.beforeCommand("git push").decision).toBe("deny");
});

test.each([
  ["never passed", { passedBefore: false }, () => {}],
  ["never started", { failure: { exit: 127, output: "bash: pytest: command not found" } }, () => {}],
  ["fails under new options, naming no code", { failure: { exit: 2, output: "cannot combine these" } }, () => {}],
  ["has passed since", {}, (session) => session.command("pytest", GREEN)],
  ["failed on other code", {}, (session) => session.write("calc.py", "add = 3\n")],
])("a check that %s holds nothing up", (_name, options, then) => {
  const session = afterBreaking(options);
  then(session);
  expect(session.beforeCommand("git push").decision).toBeUndefined();
});
