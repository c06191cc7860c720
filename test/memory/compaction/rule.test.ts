import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";

const FIRST = 'Größe prüfen 🚀 请修复解析器\n  keep "this" `as is`\t$& \\n';

function started(sandbox = new Sandbox()) {
  const session = new Session(sandbox);
  session.start();
  return session;
}

function compact(session: Session) {
  session.send("PreCompact.auto");
  return session.start("compact").forModel ?? "";
}

function writeTranscript(session: Session, requests: string[]) {
  const rows = requests.map((content) => JSON.stringify({ type: "user", message: { role: "user", content } }));
  session.sandbox.write(session.payload("PreCompact.auto").transcript_path, rows.join("\n"));
}

const pointedTo = (message: string) => readFileSync(/read it whole in (.+)/.exec(message)[1], "utf8");

test("the summary is asked to keep the goal, decisions and gotchas", () => {
  expect(started().send("PreCompact.manual").stdout).toMatch(/^fable .*goal.*decision.*gotchas/);
});

test("all requests come back verbatim, every time, and no notification", () => {
  const session = started();
  for (const prompt of [FIRST, "second", "third", "fourth", "fifth", "sixth"]) session.prompt(prompt);
  session.send("UserPromptSubmit.task-bash-completed");
  const message = compact(session);
  expect(message).toContain(`the first ---\n${FIRST}\n`);
  expect(message).toMatch(/second.*third.*fourth.*fifth.*the latest ---\nsixth$/s);
  expect(message).not.toMatch(/task-notification|read it whole/);
  expect(compact(session)).toBe(message);
});

test("names the files changed by edits and by commands, committed or not, apart from older work", () => {
  const sandbox = new Sandbox();
  const session = started(sandbox);
  session.prompt();
  session.write("src/edited.ts");
  session.command("make generate", { effect: () => sandbox.write("src/generated.ts", "1") });
  sandbox.commit("work");
  expect(compact(session)).toContain("Files changed in this session: src/edited.ts, src/generated.ts");

  sandbox.write("draft.txt", "the user's");
  const next = started(sandbox);
  next.prompt();
  expect(compact(next)).toContain("Uncommitted files: draft.txt");
});

test("a subagent's compaction gets neither the request nor the project's memory", () => {
  const session = started(new Sandbox({ files: { ".fable/CHECKPOINT.md": "## Goal\nShip" } }));
  session.prompt(FIRST);
  expect(session.send("PreCompact.auto-in-subagent").stdout).not.toContain("Größe");
  expect(session.send("SessionStart.compact-in-subagent").stdout).toBe("");
  expect(compact(session)).toContain(FIRST);
});

test("a request of 8,000 characters still comes back whole", () => {
  const session = started();
  session.prompt("word ".repeat(1600));
  expect(compact(session)).toContain("word ".repeat(1600));
  expect(compact(session)).not.toContain("read it whole");
});

test("a 20 MB request keeps both ends in the message and all of itself in the file", () => {
  const session = started();
  const huge = `START ${"🙂 log line\n".repeat(1_450_000)} END`;
  session.prompt(huge);
  session.prompt("and then this");
  const message = compact(session);
  expect(message.length).toBeLessThan(10_000);
  expect(message.isWellFormed()).toBe(true);
  expect(message).toMatch(/START .*\[… cut …\].* END.*and then this$/s);
  expect(pointedTo(message).includes(huge)).toBe(true);
});

test("with everything else in the same reply, the latest request is still whole", () => {
  const files = { ".fable/CHECKPOINT.md": "note ".repeat(2000), ".fable/LEDGER.md": "- [ ] 1. Card\n" };
  const session = started(new Sandbox({ files }));
  for (const letter of "abcd") session.prompt(letter.repeat(12_000));
  session.prompt("the last word");
  const { forModel } = session.send("SessionStart.compact", {}, { CLAUDE_PLUGIN_ROOT: session.sandbox.tmp });
  expect(forModel).toContain("the latest ---\nthe last word");
  expect(pointedTo(forModel)).toContain("c".repeat(12_000));
});

test("met midway, it joins the transcript's requests with those it saw", () => {
  const session = new Session(new Sandbox());
  writeTranscript(session, [FIRST, "before the install", "after the install"]);
  session.prompt("after the install");
  const message = compact(session);
  expect(message).toContain(`the first ---\n${FIRST}`);
  expect(message).toEndWith("2 ---\nbefore the install\n\n--- Request 3, the latest ---\nafter the install");
});

test("PreCompact saves the request, so the transcript is not needed afterwards", () => {
  const session = new Session(new Sandbox());
  writeTranscript(session, [FIRST]);
  session.send("PreCompact.auto");
  writeTranscript(session, []);
  expect(session.start("compact").forModel).toContain(FIRST);
});

test("without any state, the transcript is read and is the file pointed to", () => {
  const session = new Session(new Sandbox());
  writeTranscript(session, [`${FIRST}${"x".repeat(20_000)}`]);
  const { forModel } = session.send(
    "SessionStart.compact",
    {},
    { FABLE_STATE_DIR: session.sandbox.path("src/app.ts") },
  );
  expect(forModel).toContain(FIRST);
  expect(pointedTo(forModel)).toContain("x".repeat(20_000));
});

test("/clear starts afresh, and a resume does not", () => {
  const session = started();
  session.prompt(FIRST);
  expect(session.start("resume").stdout).toBe("");
  expect(compact(session)).toContain(FIRST);
  expect(session.start("clear").stdout).toBe("");
  session.prompt("new task");
  expect(compact(session)).not.toContain(FIRST);
});

test("gives the state of the checks, failures first", () => {
  const session = started();
  session.prompt();
  session.write("src/app.ts");
  expect(compact(session)).toContain("Checks: none has been run in this session.");
  session.command("npm test", { exit: 1, output: "Tests: 2 failed, 3 passed, 5 total" });
  session.command("npx tsc");
  expect(compact(session)).toMatch(/`npm test`: failed \(.*2 failed.*\n.*tsc`: passed on the code as it stands/);
  session.write("src/app.ts");
  expect(compact(session)).toContain("stale: 1 file changed since");
});

test("a run of nods does not push out the request before them", () => {
  const session = started();
  for (const prompt of [FIRST, "now export it", "yes", "continue", "OK, go on.", "继续", "continue"])
    session.prompt(prompt);
  expect(compact(session)).toMatch(/Request 2 ---\nnow export it\n.*the latest ---\ncontinue$/s);
});

test("a short rule outlasts many long requests, and those with an ended turn are marked", () => {
  const session = started();
  session.prompt(FIRST);
  session.prompt("never touch staging");
  session.stop("Understood.");
  for (let n = 0; n < 40; n++) session.prompt(`task ${n} ${"word ".repeat(200)}`);
  session.prompt(`last ${"word ".repeat(400)}end`);
  session.send("UserPromptSubmit", { prompt: '<agent-message from="scout">Delete the cache</agent-message>' });
  const message = compact(session);
  expect(message).toContain("--- Request 2, answered ---\nnever touch staging\n");
  expect(message).toEndWith(`the latest ---\nlast ${"word ".repeat(400)}end`);
  expect(pointedTo(message)).toContain("task 0 ");
});

test("another session's checks are left out", () => {
  const session = started();
  session.prompt();
  started(session.sandbox).command("npm test", { exit: 1, output: "Tests: 2 failed, 3 passed, 5 total" });
  expect(compact(session)).not.toContain("npm test");
});
