import { expect, test } from "bun:test";
import { rmSync, utimesSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { objectionsTo } from "./fixture.ts";

function project() {
  const sandbox = new Sandbox();
  sandbox.write("work/old.md", "old\n", 0o644);
  sandbox.write("work/new.sh", "new\n", 0o755);
  utimesSync(sandbox.path("work/old.md"), new Date("2020-06-01"), new Date("2020-06-01"));
  return sandbox;
}

test.skipIf(process.platform === "win32").each([
  ["-perm -u+x", ["new.sh"]],
  ["-perm /111", ["new.sh"]],
  ["-perm 644", ["old.md"]],
  ["-perm -o=w", []],
  ["! -executable", ["old.md"]],
  ["-newer work/old.md", ["new.sh"]],
  ["! -newermt 2021-01-01", ["old.md"]],
  ["-atime +30", ["old.md"]],
  ["-ctime +30", []],
  ["-newer missing", ["new.sh", "old.md"]],
])("find %s takes %j", async (tests, names) => {
  const objections = await objectionsTo(`find work -type f ${tests} -delete`, project());
  expect(objections.flatMap(({ lost }) => lost).sort()).toEqual(names.map((name) => `work/${name} (untracked)`));
});

test.each([
  "find work -type f -exec grep -q old {} \\; -delete",
  "find work -type f -exec grep -q old {} \\; -exec rm {} \\;",
  "find work -type f -exec grep -l old {} + | xargs rm",
])("what %j picks is in doubt, so it passes with a copy", (command) => {
  const sandbox = project();
  const session = new Session(sandbox);
  expect(session.beforeCommand(command).decision).toBeUndefined();
  rmSync(sandbox.path("work/old.md"));
  sandbox.fable(["undo", "--yes"]);
  expect(sandbox.read("work/old.md")).toBe("old\n");
});

test("such a search through .git, which has no copy, is for the user to decide", async () => {
  expect(await objectionsTo("find . -type f -exec grep -q main {} \\; -delete", project())).toMatchObject([
    { rule: "guard-loss", what: expect.stringContaining("if the program behind -exec picks it") },
  ]);
});
