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

test("only one message is given when both are due", () => {
  const session = begin();
  const [, , third] = [1, 2, 3].map(() => fail(session, "./deploy"));
  expect(third).toContain("fable-oracle");
  expect(third).not.toContain("test rig");
});

test("every third failure in a row gives the ladder, and a success starts the count again", () => {
  const session = begin();
  const ladders = (names: string) => [...names].map((name) => /test rig/.test(fail(session, `./${name}`) ?? ""));
  expect(ladders("abcdefgh")).toEqual([false, false, true, false, false, true, false, false]);
  session.command("ls");
  expect(ladders("ij")).toEqual([false, false]);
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
