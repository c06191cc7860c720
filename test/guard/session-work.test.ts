import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { Session } from "../support/session.ts";
import { repository } from "./fixture.ts";

function started(tree = "dirty") {
  const session = new Session(repository(tree));
  session.prompt();
  return { session, sandbox: session.sandbox, decisionOn: (command) => session.beforeCommand(command).decision };
}

test("the agent may delete what it wrote, by a tool or by a command, in later turns too", () => {
  const { session, sandbox, decisionOn } = started();
  session.write("scratch/probe.ts");
  session.command("node dump.js", { effect: () => sandbox.write("scratch/dump.json", "[]") });
  session.prompt();
  expect(decisionOn("rm -rf scratch")).toBeUndefined();
  expect(decisionOn("git clean -fd scratch")).toBeUndefined();
  expect(new Session(sandbox).beforeCommand("rm -rf scratch").decision).toBe("deny");
});

test("a file of the user's among the agent's is still protected", () => {
  const { session, sandbox } = started();
  session.write("scratch/probe.ts");
  sandbox.write("scratch/mine.md", "typed by the user\n");
  const { reason } = session.beforeCommand("rm -rf scratch");
  expect(reason).toContain("scratch/mine.md");
  expect(reason).not.toContain("probe.ts");
});

test("a file does not become the agent's by being edited or written anew", () => {
  const { session, sandbox, decisionOn } = started();
  session.command("sed -i s/a/b/ notes/idea.md", {
    effect() {
      rmSync(sandbox.path("notes/idea.md"));
      sandbox.write("notes/idea.md", "rewritten\n");
    },
  });
  expect(decisionOn("rm notes/idea.md")).toBe("deny");
  session.write(".env");
  expect(decisionOn("rm .env")).toBe("deny");
});

test("the agent's file is protected once the user has changed it", () => {
  const { session, sandbox, decisionOn } = started();
  session.write("draft.md");
  session.stop();
  sandbox.write("draft.md", "the user's own words\n");
  session.prompt();
  expect(decisionOn("rm draft.md")).toBe("deny");
});

function nextTurn(session) {
  session.stop("I have not tested this.");
  session.prompt();
}

test("the agent may revert or delete its own edits, from earlier turns too, and undo brings them back", () => {
  const { session, sandbox, decisionOn } = started();
  session.write("src/util.ts", "first\n");
  nextTurn(session);
  session.write("src/util.ts", "second\n");
  nextTurn(session);
  for (const command of ["git checkout -- src/util.ts", "git show HEAD:src/util.ts > src/util.ts", "rm src/util.ts"])
    expect([command, decisionOn(command)]).toEqual([command, undefined]);
  const { reason } = session.beforeCommand("git reset --hard");
  expect([reason.includes("src/app.ts"), reason.includes("src/util.ts")]).toEqual([true, false]);
  session.command("git restore src/util.ts", { effect: () => sandbox.git("restore", "src/util.ts") });
  sandbox.fable(["undo", "--yes", "--", "src/util.ts"]);
  expect(sandbox.read("src/util.ts")).toBe("second\n");
});

test("the whole tree may be reset when all changes are the agent's, and not when one is the user's", () => {
  const { session, sandbox, decisionOn } = started("clean");
  session.write("src/util.ts");
  expect(decisionOn("git reset --hard")).toBeUndefined();
  sandbox.write("README.md", "typed while the agent works\n");
  expect(decisionOn("git checkout .")).toBe("deny");
});

test("a file that the user changed between turns stays theirs, whatever the agent does to it next", () => {
  const { session, sandbox, decisionOn } = started("clean");
  session.write("src/util.ts");
  session.stop("I have not tested this.");
  sandbox.write("src/util.ts", "the user's own line\n");
  session.prompt();
  expect(decisionOn("git restore src/util.ts")).toBe("deny");
  session.write("src/util.ts", "the user's own line\nand the agent's\n");
  nextTurn(session);
  expect(decisionOn("git checkout src/util.ts")).toBe("deny");
  sandbox.commit("both");
  nextTurn(session);
  session.write("src/util.ts");
  expect(decisionOn("git restore src/util.ts")).toBeUndefined();
});

test("the edits of another session are not the agent's, even if made during its own command", () => {
  const { session, sandbox } = started("clean");
  const other = new Session(sandbox);
  session.command("sleep 5", { effect: () => ["src/util.ts", "src/new.ts"].map((path) => other.write(path)) });
  for (const command of ["git restore src/util.ts", "git clean -fd"]) {
    const { reason } = session.beforeCommand(command);
    expect(reason).toContain("edited by another session");
    expect(reason).not.toContain("git stash");
  }
});

test("a subagent's edits are closed to the others, and to the main agent until it has finished", () => {
  const { session, decisionOn } = started("clean");
  const [first, second] = [session.subagent("a1"), session.subagent("a2")];
  first.send("SubagentStart");
  for (const path of ["src/util.ts", "src/new.ts"]) first.write(path);
  const command = "git restore src/util.ts && rm src/new.ts";
  expect(first.beforeCommand(command).decision).toBeUndefined();
  expect(second.beforeCommand(command).reason).toMatch(/util.ts \(edited by another agent.*new.ts/s);
  expect(decisionOn("rm src/new.ts")).toBe("deny");
  first.stop("I have not tested this.");
  expect(decisionOn(command)).toBeUndefined();
});

test("a snapshot is kept before work goes, and not before build output does", () => {
  const { session, sandbox } = started();
  for (const command of ["rm -rf dist node_modules $TMPDIR/x", "rm -rf docs", "git commit --amend", "rm -rf notes"]) {
    session.beforeCommand(command);
  }
  const listed = () => sandbox.fable(["undo", "--list"]).stdout;
  expect(listed()).toContain("before rm -rf docs");
  expect(listed()).not.toMatch(/dist|rm -rf notes/);
  session.write("more.md");
  expect(session.beforeCommand("rm -rf notes").decision).toBe("ask");
  expect(listed()).toContain("before rm -rf notes");
});

test.each([
  "git pull --rebase",
  "git pull -r origin main",
  'git commit "--amend" -m again',
  "git merge --abort",
  "git checkout -B main HEAD~1",
  "rm -rf $(cat stale.txt)",
  "git checkout -- $(./changed.sh)",
  'cd "$(./where.sh)" && git clean -fd',
  'rm -f "$SET_BY_THE_PROFILE"',
])("a snapshot is kept before %s", (command) => {
  const { session, sandbox, decisionOn } = started();
  session.write("more.md");
  expect(decisionOn(command)).toBeUndefined();
  expect(sandbox.fable(["undo", "--list"]).stdout).toContain(`before ${command.slice(0, 12)}`);
});

test.each(["git filter-branch --tree-filter true", 'rm -rf "$OUT"/*'])(
  "a snapshot is kept before the user is asked about %s",
  (command) => {
    const { session, sandbox, decisionOn } = started();
    session.write("more.md");
    expect([decisionOn(command), decisionOn(command)]).toEqual(["deny", "ask"]);
    expect(sandbox.fable(["undo", "--list"]).stdout).toContain(`before ${command.slice(0, 12)}`);
  },
);
