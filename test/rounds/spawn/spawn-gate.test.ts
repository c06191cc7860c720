import { describe, expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { readAsset } from "../../../src/system/self.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";
import { DETAILED, FILLED_GOAL_TREE, judge, LEDGER, round } from "../round.ts";

const OPEN = "TIER: throughput\n- [ ] 1. export\n";
const agent = (input) => ({ tool_name: "Agent", tool_input: { description: "d", prompt: "Look around", ...input } });
const workflow = (tool_input) => ({ tool_name: "Workflow", tool_input });
const script = (body, name = "w") => `export const meta = { name: '${name}', description: 'd', phases: [] };\n${body}`;
const pin = (name, model) => `---\nname: ${name}\ndescription: Use when: unsure\nmodel: ${model}\n---\nmodel: fable\n`;

describe("the plan gate", () => {
  test.each([
    ["a detailed agent and no cards", { [LEDGER]: "# Round\n" }, agent({ prompt: DETAILED }), true],
    ["the old name of the tool", { [LEDGER]: "" }, { ...agent({ prompt: DETAILED }), tool_name: "Task" }, true],
    ["a fresh template", { [LEDGER]: readAsset("templates/LEDGER.md") }, agent({ prompt: DETAILED }), true],
    ["an empty folder", { ".fable/.gitkeep": "" }, agent({ prompt: DETAILED }), true],
    ["an inline workflow", { [LEDGER]: "" }, workflow({ script: DETAILED }), true],
    ["a workflow by path", { [LEDGER]: "", "w.js": DETAILED }, workflow({ scriptPath: "w.js" }), true],
    ["1,500 characters", { [LEDGER]: "" }, agent({ prompt: "x".repeat(1500) }), true],
    ["1,499 characters", { [LEDGER]: "" }, agent({ prompt: "x".repeat(1499) }), false],
    ["a fork", { [LEDGER]: "" }, agent({ prompt: DETAILED, subagent_type: "fork" }), false],
    ["a saved workflow", { [LEDGER]: "", ".claude/workflows/w.js": script(DETAILED) }, workflow({ name: "w" }), false],
    ["an open card", { [LEDGER]: OPEN }, agent({ prompt: DETAILED }), false],
    ["an idle ledger", { [LEDGER]: "- [x] a -- evidence: 9 tests pass" }, agent({ prompt: DETAILED }), false],
    ["a pause", { [LEDGER]: "PAUSED: hotfix" }, agent({ prompt: DETAILED }), false],
    ["light mode", { [LEDGER]: "MODE: light" }, agent({ prompt: DETAILED }), false],
    ["plan mode", { [LEDGER]: "" }, { ...agent({ prompt: DETAILED }), permission_mode: "plan" }, false],
    ["memory files only", { ".fable/LESSONS.md": "" }, agent({ prompt: DETAILED, model: "fable" }), false],
  ])("%s", async (_, files, call, refused) => {
    const { rules } = await judge(new Session(new Sandbox({ files, git: false })), "PreToolUse.Agent", call);
    expect(rules).toEqual(refused ? ["plan-gate"] : []);
  });

  test("FABLE_SPAWN_MIN_CHARS moves the line", () => {
    const reply = round("").session.send("PreToolUse.Agent", agent({}), { FABLE_SPAWN_MIN_CHARS: "5" });
    expect([reply.decision, reply.reason]).toEqual(["deny", expect.stringContaining("fable card add")]);
  });

  test.each([
    [undefined, "missing"],
    [readAsset("templates/GOAL_TREE.md"), '"Objectives" is not filled in'],
    [FILLED_GOAL_TREE.replace("Dana, 2026-03-01", "TBD"), '"Sign-off" is not filled in'],
    [FILLED_GOAL_TREE, undefined],
  ])("under PDCA it wants a goal tree (%#)", async (tree, fault) => {
    const files = { ".fable/.pdca_enabled": "", ...(tree && { ".fable/GOAL_TREE.md": tree }) };
    const { decision } = await judge(round(OPEN, files).session, "PreToolUse.Agent", agent({ prompt: DETAILED }));
    expect(decision?.reason).toEqual(fault && expect.stringContaining(fault));
  });
});

describe("the model ceiling on a sonnet session", () => {
  const { sandbox } = round(
    `PAUSED: hotfix\n${OPEN}`,
    {
      ".claude/agents/team/file-name.md": pin("architect", "'claude-opus-5-6' # strong"),
      ".claude/agents/both.md": pin("both", "haiku"),
      ".claude/agents/heir.md": pin("heir", "inherit"),
      "../.claude/agents/both.md": pin("both", "opus"),
      "../.claude/agents/mine.md": `\uFEFF${pin("mine", "opus").replaceAll("\n", "\r\n")}`,
      "../plugin/agents/sage.md": pin("sage", "fable"),
      ".claude/workflows/file-name.js": script("await agent('x', { model: 'opus' })", "big"),
      "../.claude/workflows/small.js": script("await agent('x', { model: 'haiku' })", "small"),
    },
    { shared: true, git: false },
  );
  const plugins = { "kit@market": [{ installPath: sandbox.path("../plugin") }] };
  sandbox.write("../.claude/plugins/installed_plugins.json", JSON.stringify({ version: 2, plugins }));
  const ask = async (call, env) =>
    (await judge(new Session(sandbox, { model: "claude-sonnet-5-6" }), "PreToolUse.Agent", call, env)).rules;
  const inline = (body, args) => workflow({ script: script(body), args });

  test.each([
    agent({ model: "opus" }),
    agent({ model: "Claude-FABLE-5" }),
    agent({ subagent_type: "architect" }),
    agent({ subagent_type: "mine" }),
    agent({ subagent_type: "kit:sage" }),
    workflow({ name: "big" }),
    workflow({ scriptPath: ".claude/workflows/file-name.js", script: script("") }),
    inline('await agent("it\'s", {"model":"opus"})'),
    inline("await agent(`a ${b}`, { model: `opus` })"),
    inline("const BIG = 'opus'\nawait agent('x', { model: BIG })"),
    inline("const model = 'opus'; await agent('x', { model })"),
    inline("await agent('x', { model: hard ? 'opus' : 'haiku' })"),
    inline("const t = s.replace(/['`]/g, ''); await agent(t, { model: 'opus' })"),
    inline("await agent('x', { model: args.judge })", { judge: "opus" }),
    inline("await agent('x', { agentType: 'architect' })"),
    inline("await workflow('big')"),
  ])("refuses %j", async (call) => expect(await ask(call)).toEqual(["model-ceiling"]));

  test.each([
    agent({}),
    agent({ model: "sonnet" }),
    agent({ model: "gpt-9" }),
    agent({ prompt: "Compare with model: 'opus'" }),
    agent({ subagent_type: "architect", model: "haiku" }),
    agent({ subagent_type: "both" }),
    agent({ subagent_type: "heir" }),
    agent({ subagent_type: "fork", model: "opus" }),
    workflow({ name: "small" }),
    workflow({ name: "built-in" }),
    workflow({ scriptPath: "missing.js" }),
    inline("// model: 'opus'\n/* model: 'opus' */ await agent(\"say model: 'opus'\")"),
    inline("const M = { cheap: 'haiku', big: 'opus' }; await agent('x', { model: M.cheap })"),
    inline("await agent('x', { model: who === 'opus' ? 'sonnet' : 'haiku', label: 'opus' })"),
    inline("await agent('x', { agentType: 'architect', model: 'haiku' })"),
    inline("await agent('x', { agentType: 'fable-critic' })"),
  ])("passes %j", async (call) => expect(await ask(call)).toEqual([]));

  test("escalation lifts it", async () => {
    expect(await ask(agent({ model: "opus" }), { FABLE_ESCALATION: "on" })).toEqual([]);
  });
});

describe("the session's model", () => {
  const opus = { ...agent({ model: "opus" }), model: undefined };

  test("is remembered from the start and follows a switch", () => {
    const { session } = round(OPEN);
    expect(session.send("PreToolUse.Agent", opus).decision).toBeUndefined();
    session.send("SessionStart.startup-interactive", { model: "claude-sonnet-5-6" });
    expect(session.send("PreToolUse.Agent", opus).reason).toContain('Use model "sonnet"');
    session.send("PostModelSwitch", { to_model: "claude-opus-5-6" });
    expect(session.send("PreToolUse.Agent", opus).decision).toBeUndefined();
  });

  test("is not a subagent's own", async () => {
    const { session } = round(OPEN);
    await judge(session, "PreToolUse.Agent");
    expect((await judge(session.subagent("a1"), "PreToolUse.Agent", { ...opus, model: "haiku" })).rules).toEqual([]);
  });

  test("comes from the transcript when nothing else names it", async () => {
    const { sandbox, session } = round(OPEN);
    const rows = ["claude-haiku-5-5", "<synthetic>"].map((model) => JSON.stringify({ message: { model } }));
    sandbox.write(session.payload("Stop").transcript_path, rows.join("\n"));
    expect((await judge(session, "PreToolUse.Agent", opus)).rules).toEqual(["model-ceiling"]);
  });

  test("is ranked by config", async () => {
    const { session } = round(OPEN, { ".fable/config.jsonc": '{"rounds":{"modelRanking":["mini","Max"]}}' });
    const call = { ...agent({ model: "acme-max" }), model: "acme-mini" };
    expect((await judge(session, "PreToolUse.Agent", call)).rules).toEqual(["model-ceiling"]);
  });

  test("is still the ceiling when the ledger is a link out of the project", async () => {
    const sandbox = new Sandbox({ files: { "../private.md": "- [ ] secret" }, git: false });
    mkdirSync(sandbox.path(".fable"));
    symlinkSync(sandbox.path("../private.md"), sandbox.path(LEDGER));
    const session = new Session(sandbox);
    expect((await judge(session, "PreToolUse.Agent", agent({ model: "fable" }))).rules).toEqual(["model-ceiling"]);
    const start = session.start();
    expect(start.forUser).toContain("out of the project");
    expect(start.stdout).not.toContain("secret");
    expect(sandbox.fable(["card", "add", "more"]).exitCode).toBe(1);
    expect(sandbox.read("../private.md")).toBe("- [ ] secret");
  });
});
