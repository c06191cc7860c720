import { expect, test } from "bun:test";
import { Session } from "../support/session.ts";
import { objectionsTo, repository } from "./fixture.ts";

function started(tree = "clean") {
  const session = new Session(repository(tree));
  session.prompt();
  const { sandbox } = session;
  /** Reports a git command to the hooks, and runs it in the sandbox. */
  const git = (...args) => session.command(`git ${args.join(" ")}`, { effect: () => sandbox.run(["git", ...args]) });
  return { session, sandbox, git, decisionOn: (command) => session.beforeCommand(command).decision };
}

test("the session may remove a branch that it made, here and on the remote", () => {
  const { session, sandbox, git, decisionOn } = started();
  git("checkout", "-b", "trial");
  session.write("src/app.ts");
  git("commit", "-am", "try");
  git("switch", "main");
  git("switch", "-C", "feature", "feature");
  git("switch", "main");
  expect(decisionOn("git branch -D trial")).toBeUndefined();
  expect(decisionOn("git branch -D feature")).toBe("deny");
  expect(new Session(sandbox).beforeCommand("git branch -D trial").decision).toBe("deny");
  sandbox.git("push", "-q", "origin", "trial", "feature");
  expect(decisionOn("git push origin --delete trial")).toBeUndefined();
  expect(decisionOn("git push origin --delete feature")).toBe("deny");
});

test("but not once someone else has committed to it", () => {
  const { sandbox, git, decisionOn } = started();
  git("switch", "-c", "trial");
  const later = { GIT_COMMITTER_DATE: new Date(Date.now() + 3_600_000).toISOString() };
  sandbox.write("src/app.ts", "the user's\n");
  sandbox.run(["git", "commit", "-qam", "mine"], { env: later });
  sandbox.git("switch", "-q", "main");
  expect(decisionOn("git branch -D trial")).toBe("deny");
});

test("it may take back its own tag, and no older one", () => {
  const { sandbox, git, decisionOn } = started();
  sandbox.git("tag", "v1");
  git("tag", "-f", "v1");
  git("tag", "v2");
  expect(decisionOn("git tag -d v2 && git push origin :refs/tags/v2")).toBeUndefined();
  expect(decisionOn("git push origin --delete v1")).toBe("deny");
});

test.each([
  ["docker volume create cache", "docker volume rm cache", "docker volume rm cache pgdata"],
  ["docker run -d --name trial postgres", "docker rm -fv trial", "docker rm -fv billing"],
  ["createdb trial", "dropdb trial", "dropdb -h prod trial"],
  ["pg_dump shop > shop.sql", "psql shop -c 'DROP TABLE orders'", "psql crm -c 'DROP TABLE orders'"],
])("after %j has passed, so does %j, but not %j", (making, removal, other) => {
  const { session, decisionOn } = started();
  session.command(making, { exit: 1, output: "already exists" });
  expect(decisionOn(removal)).toBe("deny");
  session.command(making);
  expect([decisionOn(removal), decisionOn(other)]).toEqual([undefined, "deny"]);
});

test("a database file that the session made is its own, until the user's program writes to it", () => {
  const { session, sandbox, decisionOn } = started();
  sandbox.write("dev.db", "rows");
  session.command("cp dev.db copy.db", { effect: () => sandbox.write("copy.db", "rows") });
  const dropsIn = (file) => decisionOn(`sqlite3 ${file} 'DROP TABLE orders'`);
  expect([dropsIn("copy.db"), dropsIn("dev.db")]).toEqual([undefined, "deny"]);
  session.stop();
  sandbox.write("copy.db", "more rows");
  session.prompt();
  expect(dropsIn("copy.db")).toBe("deny");
});

test("a stash may be dropped once its conflict is resolved, whoever popped it", async () => {
  const sandbox = repository("dirty");
  sandbox.write("src/util.ts", "export const util = 3;\n");
  sandbox.commit("move on");
  expect(await objectionsTo("git stash drop", sandbox)).toHaveLength(1);
  sandbox.run(["git", "stash", "pop"]);
  sandbox.write("src/util.ts", "export const util = 5;\n");
  sandbox.git("add", "src/util.ts");
  expect(await objectionsTo("git stash drop", sandbox)).toEqual([]);
  sandbox.commit("resolve");
  expect(await objectionsTo("git stash drop", sandbox)).toEqual([]);
});

test("stashing and popping in one line does not make an older stash the session's", () => {
  const { session, decisionOn } = started("dirty");
  session.command("git stash && npm test; git stash pop");
  session.write("src/util.ts");
  expect(decisionOn("git stash drop")).toBe("deny");
});

test("a stash that the session popped may be dropped, unless the result was thrown away", () => {
  const { session, sandbox, git, decisionOn } = started("dirty");
  sandbox.write("src/util.ts", "export const util = 3;\n");
  git("stash", "pop");
  expect(decisionOn("git stash drop")).toBe("deny");
  sandbox.run(["git", "commit", "-qam", "move on"], { env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" } });
  git("stash", "pop");
  session.write("src/util.ts", "export const util = 5;\n");
  sandbox.git("reset", "-q");
  expect(decisionOn("git stash drop")).toBeUndefined();
  sandbox.git("reset", "-q", "--hard");
  expect(decisionOn("git stash drop 0")).toBe("deny");
});
