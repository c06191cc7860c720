import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { beatFolder, editBeats, IS_WINDOWS, jobs, until } from "./support.ts";

const plain = () => new Sandbox({ git: false });

test("a job that stops beating is a stall, and a finished one never is", () => {
  const sandbox = plain();
  expect(sandbox.fable(["heartbeat", "compile", "running", '{"files": 42}'])).toMatchObject({
    exitCode: 0,
    stdout: "",
  });
  sandbox.fable(["heartbeat", "lint", "done"]);
  sandbox.fable(["heartbeat", "deploy", "FAILED"]);
  expect(sandbox.fable(["watchdog", "check"])).toMatchObject({ exitCode: 0, stdout: "" });
  editBeats(sandbox);
  expect(sandbox.fable(["watchdog", "check"])).toMatchObject({
    exitCode: 1,
    stdout: 'standalone: "compile" has stalled: no heartbeat for 10m. Last data: {"files":42}\n',
  });
  expect(sandbox.fable(["watchdog", "check"], { env: { FABLE_WATCHDOG_TIMEOUT: "900" } }).exitCode).toBe(0);
  sandbox.fable(["heartbeat", "compile", "done"]);
  expect(sandbox.fable(["watchdog", "check", "--timeout", "0"]).exitCode).toBe(0);
});

test("--clear dismisses a dead job", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "crawl", "--timeout", "0"]);
  expect([["--clear"], []].map((flags) => sandbox.fable(["watchdog", "check", ...flags]).exitCode)).toEqual([1, 0]);
});

test("a beat can name its own timeout", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "train", "--timeout", "3600"]);
  editBeats(sandbox);
  expect(jobs(sandbox)).toMatchObject([{ step: "train", state: "running" }]);
});

test("the steps of a card are one job, and cards and sessions stay apart", () => {
  const sandbox = plain();
  const beat = (session, card, ...words) =>
    sandbox.fable(["heartbeat", ...words], { env: { FABLE_SESSION_ID: session, FABLE_CARD_ID: card } });
  beat("a", "1", "compile");
  beat("a", "1", "link", "done");
  beat("a", "2", "link");
  beat("b", "1", "compile");
  expect(jobs(sandbox).map(({ session, card, step, state }) => [session, card, step, state])).toEqual([
    ["a", "1", "link", "finished"],
    ["a", "2", "link", "running"],
    ["b", "1", "compile", "running"],
  ]);
  expect(jobs(sandbox, { CLAUDE_CODE_SESSION_ID: "b" })).toHaveLength(1);
});

test.skipIf(IS_WINDOWS)("one process on a card cannot hide another's hang or crash", async () => {
  const sandbox = plain();
  const env = { FABLE_CARD_ID: "1" };
  const beat = (...words) => sandbox.fable(["heartbeat", ...words], { env });
  const steps = () => jobs(sandbox).map(({ step, state }) => `${step} ${state}`);
  beat("index");
  const { child, done } = sandbox.start(["sh", "-c", "fable heartbeat crawl --timeout 0; exec sleep 60"], { env });
  await until(() => steps().length === 2);
  beat("index", "done");
  expect(steps().sort()).toEqual(["crawl stalled", "index finished"]);
  beat("publish");
  child.kill();
  await done;
  beat("publish");
  expect(steps().sort()).toEqual(["crawl stalled", "publish running"]);
  beat("publish", "done");
  expect(steps()).toEqual(["publish finished"]);
});

test.skipIf(IS_WINDOWS)("a card's steps from one shell after another are one job", () => {
  const sandbox = plain();
  for (const step of ["a", "b", "c"]) sandbox.run(["sh", "-c", `fable heartbeat ${step} --card 1; true`]);
  expect(jobs(sandbox)).toMatchObject([{ step: "c" }]);
  expect(readdirSync(beatFolder(sandbox))).toHaveLength(1);
});

test("the ledger's open card labels a step, which still finishes after the card has closed", () => {
  const sandbox = new Sandbox({ git: false, files: { ".fable/LEDGER.md": "- [x] 1. a\n- [ ] 2. b\n- [ ] 3. c\n" } });
  sandbox.fable(["heartbeat", "compile"]);
  expect(jobs(sandbox)).toMatchObject([{ card: "2" }]);
  sandbox.write(".fable/LEDGER.md", "- [x] 1. a\n- [x] 2. b\n- [ ] 3. c\n");
  sandbox.fable(["heartbeat", "compile", "done"]);
  expect(jobs(sandbox)).toMatchObject([{ state: "finished" }]);
});

test("the variable names the card until the ledger shows it closed", () => {
  const sandbox = new Sandbox({ git: false, files: { ".fable/LEDGER.md": "- [x] 1. a\n- [ ] 2. b\n- [ ] 3. c\n" } });
  for (const card of ["1", "3"]) sandbox.fable(["heartbeat", "compile"], { env: { FABLE_CARD_ID: card } });
  expect(jobs(sandbox).map(({ card }) => card)).toEqual(["2", "3"]);
});

test("bad JSON is refused and leaves the last beat", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "a", '{"n":1}']);
  const run = sandbox.fable(["heartbeat", "a", "done", "{n:2}"]);
  expect([run.exitCode, run.stderr]).toEqual([2, expect.stringContaining("not valid JSON")]);
  expect(jobs(sandbox)).toMatchObject([{ status: "running", data: { n: 1 } }]);
});

test("names that look like paths stay inside, and escapes never reach the terminal", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "../../x\x1b[2J"], { env: { FABLE_SESSION_ID: "../../../out" } });
  expect(readdirSync(sandbox.root).sort()).toEqual(["home", "tmp"]);
  expect(readdirSync(sandbox.tmp)).toEqual(["fable-mode-sessions"]);
  for (const command of [["check"], ["watch", "--once"]]) {
    const { stdout } = sandbox.fable(["watchdog", ...command, "--timeout", "0"]);
    expect(stdout).toContain("../../x");
    expect(stdout).not.toContain("\x1b");
  }
});

test.skipIf(IS_WINDOWS)("beats are private, and a planted link is not followed", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "a"]);
  expect(statSync(beatFolder(sandbox)).mode & 0o777).toBe(0o700);
  expect(statSync(join(beatFolder(sandbox), "step-a.json")).mode & 0o777).toBe(0o600);

  const other = plain();
  mkdirSync(other.path("elsewhere"));
  symlinkSync(other.path("elsewhere"), join(other.tmp, "fable-mode-sessions"));
  other.fable(["heartbeat", "a"]);
  expect(readdirSync(other.path("elsewhere"))).toEqual([]);
  expect(jobs(other)).toMatchObject([{ step: "a" }]);
});

test("40 writers at once lose nothing, without HOME", async () => {
  const sandbox = plain();
  const beat = (step) => sandbox.start([FABLE, "heartbeat", step], { env: { HOME: undefined } }).done;
  const runs = await Promise.all(Array.from({ length: 40 }, (_, index) => beat(`step${index % 20}`)));
  expect(runs.filter(({ exitCode }) => exitCode !== 0)).toEqual([]);
  expect(jobs(sandbox)).toHaveLength(20);
});

test("torn files are skipped, and beats older than a week are dropped", () => {
  const sandbox = plain();
  sandbox.fable(["heartbeat", "old"]);
  editBeats(sandbox, undefined, (beat) => ({ ...beat, at: beat.at - 8 * 86_400_000 }));
  sandbox.write(join(beatFolder(sandbox), "torn.json"), '{"v":1,"at');
  expect(jobs(sandbox)).toEqual([]);
  expect(readdirSync(beatFolder(sandbox))).toEqual(["torn.json"]);
});

test("the hook tells of each new stall once, and only in its own session", () => {
  const sandbox = plain();
  const session = new Session(sandbox);
  const afterCommand = (of = session) => of.send("PostToolUse.Bash").forModel ?? "";
  const stall = () => {
    sandbox.fable(["heartbeat", "crawl"], { env: { CLAUDE_CODE_SESSION_ID: session.id } });
    expect(afterCommand()).not.toContain("crawl");
    editBeats(sandbox, session.id);
  };
  stall();
  expect(afterCommand(new Session(sandbox))).not.toContain("crawl");
  expect(afterCommand()).toContain('"crawl" has stalled: no heartbeat for 10m.');
  expect(afterCommand()).not.toContain("crawl");
  expect(afterCommand(session.subagent("a1"))).not.toContain("crawl");
  stall();
  expect(session.subagent("a1").send("PostToolUseFailure.Bash-exit1").forModel).toContain("crawl");
  expect(afterCommand()).toContain("crawl");
});
