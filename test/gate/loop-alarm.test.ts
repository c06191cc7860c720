import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const begin = () => new Session(new Sandbox());
const fail = (session: Session, command: string, output = "boom") =>
  session.command(command, { exit: 1, output }).forModel;

test("the third identical failure points to the oracle, whatever is read between and however long it took", () => {
  const session = begin();
  const said = [1, 2, 3].map((run) => {
    session.command("cat src/app.ts");
    return fail(session, "./deploy", `refused after 0.${run}s`);
  });
  expect(said).toEqual([undefined, undefined, expect.stringContaining("fable-oracle")]);
});

test.each([
  ["narrowing a failure down", ["pytest", "pytest tests/test_a.py", "pytest tests/test_a.py -k empty -vv"]],
  ["unrelated commands", ["gh pr merge 7", "./app frobnicate", "git push"]],
  ["waiting for something", Array(3).fill("sleep 30; gh pr checks")],
])("%s is no loop", (_name, commands) => {
  const session = begin();
  expect(commands.map((command) => fail(session, command, "1 failed in 0.1s")).filter(Boolean)).toEqual([]);
});

test("commands that keep missing the code point to the rig, and a success starts the count again", () => {
  const session = begin();
  const wrongFolder = () => fail(session, "cd api && go test ./...", "bash: cd: api: No such file or directory");
  const noModule = () => session.command("go test ./... | tail", { output: "go: cannot find main module" }).forModel;
  expect([wrongFolder(), noModule()]).toEqual([undefined, undefined]);
  expect(fail(session, "ls api")).toContain("2 of the last 3 never got to the code");
  session.command("pwd");
  expect([wrongFolder(), noModule()]).toEqual([undefined, undefined]);
});

test("edits that change the error are progress, and edits that do not are not", () => {
  const session = begin();
  const afterEdit = (error: string) => {
    session.write("src/app.ts");
    return fail(session, "npm test", error);
  };
  expect(["3 failed", "2 failed", "1 failed", "1 failed"].map(afterEdit).filter(Boolean)).toEqual([]);
  expect(afterEdit("1 failed")).toContain("new code is what runs");
});

test("a failure behind a pipe counts, and each agent has its own count", () => {
  const session = begin();
  const masked = (who: Session) => who.command("npm test | tail", { output: "Tests: 1 failed, 1 total" }).forModel;
  expect([masked(session), masked(session), masked(session.subagent("other"))].filter(Boolean)).toEqual([]);
  expect(masked(session)).toContain("fable-oracle");
});
