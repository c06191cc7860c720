import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { judge, LEDGER, round } from "./round.ts";

const profile = async (ledger, fields = {}, env = {}) =>
  (await judge(round(ledger, {}, { git: false }).session, "SessionStart.startup", fields, env)).forModel;

test("a live round gets the steps, the policy and its open cards", async () => {
  const text = await profile("- [x] 1. writer -- evidence: 9 tests pass\n- [ ] 2. Date filter\n[ ] 3. lost\n");
  for (const part of [
    "One small card at a time",
    "Tier conservative",
    "Routing balanced",
    "decompose",
    "2. Date filter",
    "read: 3",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain("writer");
});

test("10,000 long cards still fit in about 1,600 characters", async () => {
  const text = await profile(
    Array.from({ length: 10_000 }, (_, n) => `- [ ] ${n + 1}. ${"word ".repeat(30)}`).join("\n"),
  );
  expect(text.length).toBeLessThan(1600);
  expect(text).toMatch(/10000 open cards[\s\S]*and 999\d more/);
});

test.each([
  ["- [x] a -- evidence: 9 tests pass", "idle"],
  ["PAUSED: billing \x1b[2Jhotfix\n- [ ] a", "paused (billing hotfix)"],
])("%j gets one line", async (ledger, word) => {
  expect((await profile(ledger)).split("\n")).toEqual([expect.stringContaining(word)]);
});

test.each([
  ["", { model: "claude-fable-5" }, {}, "Tier throughput"],
  ["TIER: throughput", {}, { FABLE_MODE_PROFILE: "auto" }, "Tier throughput"],
  ["TIER: throughput", {}, { FABLE_MODE_PROFILE: "conservative" }, "Tier conservative"],
  ["ROUTING: frugal", {}, {}, "Routing frugal"],
  ["ROUTING: frugal", {}, { FABLE_ROUTING: "quality" }, "Routing quality"],
  ["MODE: light", {}, {}, "Mode light"],
  ["", {}, { FABLE_ESCALATION: "on" }, "Escalation is on"],
])("%j, %j and %j give %j", async (directive, fields, env, expected) => {
  expect(await profile(`${directive}\n- [ ] a`, fields, env)).toContain(expected);
});

test("memory files alone, or a subagent's compaction, get no profile", async () => {
  const memoryOnly = new Session(new Sandbox({ files: { ".fable/LESSONS.md": "" } }));
  expect((await judge(memoryOnly, "SessionStart.startup")).rules).toEqual([]);
  expect((await judge(round("- [ ] a").session, "SessionStart.compact-in-subagent")).rules).toEqual([]);
});

test("the variables reach a shell as plain text, beside another hook's", () => {
  const { sandbox } = round("- [x] 1. a\n- [ ] 2b. next\n");
  const session = new Session(sandbox, {}, "it's $HOME/../x");
  const env = { CLAUDE_ENV_FILE: sandbox.path("../env.sh") };
  const seen = () => sandbox.run(["sh", "-c", '. ../env.sh; echo "$OTHER|$FABLE_SESSION_ID|$FABLE_CARD_ID"']).stdout;
  sandbox.write("../env.sh", "export OTHER=1");
  session.send("SessionStart.startup", {}, env);
  expect(seen()).toBe("1|it's $HOME/../x|2b\n");
  sandbox.write(LEDGER, "- [x] 1. a\n");
  session.send("SessionStart.resume", {}, env);
  expect(seen()).toBe("1|it's $HOME/../x|\n");
});
