import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { readAsset } from "../../../src/system/self.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";
import { judge, LEDGER, round } from "../round.ts";

const OPEN = "- [ ] 1. Write the report -- acceptance: `test -f report.txt`\n";
const TICKED = "- [x] 1. Write the report -- acceptance: `test -f report.txt` -- evidence: ran it, all 12 passed\n";

function started(ledger = OPEN) {
  const project = round(ledger);
  project.session.start();
  project.session.prompt();
  return project;
}

test.each([
  [OPEN, ["open-cards"]],
  ["- [x] a -- evidence: ok", ["card-evidence"]],
  ["- [~] a", ["card-evidence"]],
  ["[ ] a", ["ledger-syntax"]],
  ["MODE: light\n- [ ] a\n- [x] b", ["card-evidence"]],
  ["PAUSED: hotfix\n- [ ] a\n- [x] b", []],
  [`${TICKED}- [~] 2. b -- deferred: next round`, []],
  [readAsset("templates/LEDGER.md"), []],
])("a session met at its Stop, with ledger %#", async (ledger, rules) => {
  expect((await judge(round(ledger, {}, { git: false }).session, "Stop")).rules).toEqual(rules);
});

test("open cards hold the turn once, and not in plan mode or an unattended run", () => {
  const { session } = started();
  session.command("fable card add More");
  expect(session.stop("Here is the plan.", { permission_mode: "plan" }).decision).toBeUndefined();
  expect(session.send("Stop", {}, { FABLE_UNATTENDED: "1" })).toMatchObject({
    decision: undefined,
    forUser: expect.stringContaining("FABLE_UNATTENDED=1"),
  });
  expect(session.stop("I looked at it.").reason).toContain("1. Write the report");
  expect(session.stop("I looked at it.", { stop_hook_active: true }).decision).toBeUndefined();
});

test("an open card does not hold the answer to a question, but holds work and a claim of being done", () => {
  const { session } = started();
  session.command("cat src/app.ts");
  expect(session.stop("It exports the number 1.").stdout).toBe("");
  session.prompt();
  expect(session.stop("Done.").reason).toContain("[open-cards]");
  session.prompt();
  session.write("src/app.ts", "export const app = 2;\n");
  expect(session.stop("I looked at it.").reason).toContain("[open-cards]");
});

test("a session that was told to work on the cards is held whatever it says", () => {
  const { session } = started();
  session.prompt("Work through the ledger.");
  expect(session.stop("That is everything.").reason).toContain("[open-cards]");
});

describe("a tick made in this session", () => {
  test("is refused without a receipt, in later turns too, until the command passes", () => {
    const { session } = started();
    session.write(LEDGER, TICKED);
    expect(session.stop().reason).toContain("[card-receipt]");
    session.prompt();
    session.start("compact");
    session.command("test -f report.txt || true");
    session.command("test -f report.txt", { exit: 1 });
    session.command("true || test -f report.txt");
    expect(session.stop().reason).toContain("[card-receipt]");
    session.prompt();
    session.command("test -f report.txt");
    expect(session.stop().stdout).toBe("");
  });

  test.each([
    [1, expect.stringContaining("[card-receipt]")],
    [0, undefined],
  ])("is judged in a session met midway, where the command exited %i", (exit, reason) => {
    const { sandbox, session } = round(OPEN);
    session.command("test -f report.txt", { exit });
    sandbox.write(LEDGER, TICKED);
    session.send("PostToolUse.Edit", {
      tool_input: { file_path: sandbox.path(LEDGER) },
      tool_response: { originalFile: OPEN },
    });
    expect(session.stop().reason).toEqual(reason);
  });

  test("is refused in a ledger that the session itself began", () => {
    const session = new Session(new Sandbox());
    session.start();
    session.write(LEDGER, TICKED);
    expect(session.stop().reason).toContain("[card-receipt]");
  });

  test.each([
    ["writable", undefined],
    ["read-only", "/dev/null/state"],
  ])("passes by card done with %s state", (_, state) => {
    const { sandbox, session } = started();
    sandbox.write("report.txt", "");
    const run = sandbox.fable(["card", "done", "1"], { env: { FABLE_STATE_DIR: state } });
    session.command("fable card done 1", { output: run.stderr + run.stdout, exit: run.exitCode });
    expect(session.stop().stdout).toBe("");
  });

  test("is not one that was there before, or came with a pull", () => {
    const { sandbox, session } = started(TICKED);
    sandbox.write(LEDGER, `${TICKED}- [x] 2. theirs -- acceptance: \`make\` -- evidence: built on CI\n`);
    session.prompt();
    expect(session.stop().stdout).toBe("");
  });
});

describe("the user is told", () => {
  const TWO = `${OPEN}- [ ] 2. Send it -- acceptance: \`make send\`\n`;

  test.each([
    ["- [ ] 1. Send it -- acceptance: `make send`\n", "deleted while open: 1. Write the report"],
    [TWO.replace("make send", "true"), "changed from `make send` to `true`"],
    [TWO.replace(" -- acceptance: `make send`", ""), "`make send` removed"],
    [`${OPEN}- [~] 2. Send it -- acceptance: \`make send\` -- deferred: too hard\n`, "deferred: 2. Send it (too hard)"],
    [`PAUSED: getting late\n${TWO}`, "paused: getting late"],
    [`MODE: light\n${TWO}`, "MODE: light"],
  ])("once, of change %#", async (ledger, report) => {
    const { sandbox, session } = round(TWO, {}, { git: false });
    await judge(session, "UserPromptSubmit");
    sandbox.write(LEDGER, ledger);
    expect((await judge(session, "Stop")).forUser?.split("\n")).toEqual([
      expect.any(String),
      expect.stringContaining(report),
    ]);
    expect((await judge(session, "Stop")).forUser).toBeUndefined();
  });

  test("nothing of rewording, reordering or their own edits", async () => {
    const { sandbox, session } = round(`${TWO}- [ ] 3. Dropped by the user\n`, {}, { git: false });
    await judge(session, "SessionStart.startup");
    sandbox.write(LEDGER, `PAUSED: lunch\n${TWO}`);
    await judge(session, "UserPromptSubmit");
    sandbox.write(
      LEDGER,
      `PAUSED: lunch\n- [ ] 1. Send it -- acceptance: \`make send\`\n${OPEN.replace("1. Write", "2. Draft")}`,
    );
    expect((await judge(session, "Stop")).rules).toEqual([]);
  });

  test("nothing when they delete a card that the agent added in an earlier turn", () => {
    const { sandbox, session } = started("");
    session.write(LEDGER, OPEN);
    session.stop("Here is the plan.");
    sandbox.write(LEDGER, "");
    session.prompt();
    expect(session.stop().stdout).toBe("");
  });

  test("when the whole folder is deleted", () => {
    const { sandbox, session } = started();
    rmSync(sandbox.path(".fable"), { recursive: true });
    expect(session.stop().forUser).toContain("deleted while open");
  });

  test("of a card added and deleted in a turn that was interrupted", () => {
    const { session } = started("");
    session.write(LEDGER, OPEN);
    session.write(LEDGER, "");
    session.prompt();
    expect(session.stop().forUser).toContain("deleted while open");
  });
});

test("a bystander is not held while another session works on the ledger", () => {
  const { sandbox, session: worker } = started();
  const bystander = new Session(sandbox);
  bystander.start();
  worker.command('fable card add "More"');
  bystander.command("cat .fable/LEDGER.md");
  expect(bystander.stop("Done.").stdout).toBe("");
  expect(worker.stop("It says so.").reason).toContain("[open-cards]");
  worker.send("SessionEnd");
  expect(bystander.stop("Done.").reason).toContain("[open-cards]");
});

test("10,000 cards make a short message", () => {
  const cards = Array.from({ length: 10_000 }, (_, n) => `- [ ] ${n + 1}. card ${n} -- acceptance: \`test ${n}\`\n`);
  const { session } = started(cards.join(""));
  session.write(LEDGER, cards.slice(5000).join(""));
  const { reason, forUser } = session.stop("I looked at it.");
  expect(reason).toContain("5000 cards are still open");
  expect(forUser).toContain("and 4988 more");
  expect(reason.length + forUser.length).toBeLessThan(1500);
});
