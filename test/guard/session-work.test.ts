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

test("named files that were clean when the turn began may be reverted, in that turn", () => {
  const { session, decisionOn } = started();
  session.write("src/util.ts");
  expect(decisionOn("git checkout -- src/util.ts")).toBeUndefined();
  expect(decisionOn("git show HEAD:src/util.ts > src/util.ts")).toBeUndefined();
  expect(decisionOn("git restore src/util.ts src/app.ts")).toBe("deny");
  session.prompt();
  expect(decisionOn("git restore src/util.ts")).toBe("deny");
});

test("a discard of the whole tree is denied even when all changes are this turn's", () => {
  const { session, decisionOn } = started("clean");
  session.write("src/util.ts");
  expect(decisionOn("git checkout .")).toBe("deny");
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
