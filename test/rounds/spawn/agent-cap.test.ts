import { afterEach, expect, setSystemTime, test } from "bun:test";
import { utimesSync } from "node:fs";
import { MINUTE } from "../../../src/system/clock.ts";
import { FABLE } from "../../support/sandbox.ts";
import { readReply } from "../../support/session.ts";
import { judge, round } from "../round.ts";

afterEach(() => setSystemTime());

const fits = async (session, fields, env) => (await judge(session, "PreToolUse.Agent", fields, env)).rules.length === 0;

async function launch(session, agent_id) {
  const tool_use_id = `call-${agent_id}`;
  await judge(session, "PreToolUse.Agent", { tool_use_id });
  await judge(session, "SubagentStart", { agent_id });
  const tool_response = { status: "async_launched", agentId: agent_id };
  await judge(session, "PostToolUse.Agent-background", { tool_use_id, tool_response });
}

async function withFiveRunning(ledger = "- [ ] 1. export\n") {
  const project = round(ledger, {}, { git: false });
  for (const id of ["a", "b", "c", "d", "e"]) await launch(project.session, id);
  return project;
}

test("of twelve calls at once, exactly five go ahead", async () => {
  const { sandbox, session } = round("- [ ] 1. export\n");
  const calls = Array.from({ length: 12 }, () => JSON.stringify(session.payload("PreToolUse.Agent")));
  const runs = await Promise.all(calls.map((input) => sandbox.start([FABLE, "hook"], { input }).done));
  const reasons = runs.map(({ stdout }) => readReply(stdout).reason).filter(Boolean);
  expect(reasons).toEqual(Array(7).fill(expect.stringContaining("[agent-cap]")));
});

test.each([
  ["stops", "SubagentStop", { agent_id: "c" }],
  [
    "is reported killed",
    "UserPromptSubmit",
    { prompt: "<task-notification><task-id>c</task-id><status>killed</status>" },
  ],
  ["is missing at a Stop", "Stop", { background_tasks: ["a", "b", "d", "e"].map((id) => ({ id, type: "subagent" })) }],
])("an agent that %s frees one slot", async (_, recorded, fields) => {
  const { session } = await withFiveRunning();
  expect(await fits(session)).toBe(false);
  await judge(session, recorded, fields);
  expect([await fits(session), await fits(session)]).toEqual([true, false]);
});

test.each([
  ["a prompt", "UserPromptSubmit", {}],
  ["the compaction summariser", "SubagentStop.compaction", {}],
  ["a workflow's agent", "SubagentStop", { agent_id: "w", agent_type: "workflow-subagent" }],
  ["a finished shell", "UserPromptSubmit.task-bash-completed", {}],
])("%s frees none", async (_, recorded, fields) => {
  const { session } = await withFiveRunning();
  await judge(session, recorded, fields);
  expect(await fits(session)).toBe(false);
});

test("an agent that died in silence loses its slot, and one that still writes keeps it", async () => {
  const { sandbox, session } = await withFiveRunning();
  const later = new Date(Date.now() + 16 * MINUTE);
  setSystemTime(later);
  expect(await fits(session)).toBe(true);
  for (const id of ["a", "b", "c", "d", "e"]) {
    const path = sandbox.path(`../${session.id}/subagents/agent-${id}.jsonl`);
    sandbox.write(path, "{}\n");
    utimesSync(path, later, later);
  }
  expect(await fits(session)).toBe(false);
});

test("calls that were refused, failed or ended at once hold nothing", async () => {
  const { session } = round("- [ ] 1. export\n", {}, { git: false });
  for (const id of ["a", "b", "c", "d", "e"]) {
    await judge(session, "PreToolUse.Agent", { tool_input: { prompt: "p", model: "fable" } });
    await judge(session, "PreToolUse.Agent", { tool_use_id: `failed-${id}` });
    await judge(session, "PostToolUseFailure.Bash-exit1", { tool_name: "Agent", tool_use_id: `failed-${id}` });
    await judge(session, "PreToolUse.Agent", { tool_use_id: id });
    await judge(session, "SubagentStart", { agent_id: id });
    await judge(session, "SubagentStop", { agent_id: id });
    await judge(session, "PostToolUse.Agent", {
      tool_use_id: id,
      tool_response: { status: "async_launched", agentId: id },
    });
  }
  expect(await fits(session)).toBe(true);
});

test.each([
  ["TIER: throughput\n- [ ] a", {}, {}, true],
  ["- [ ] a", { model: "claude-fable-5" }, {}, true],
  ["TIER: conservative\n- [ ] a", { model: "claude-fable-5" }, {}, false],
  ["TIER: conservative\n- [ ] a", {}, { FABLE_MODE_PROFILE: "throughput" }, true],
  ["TIER: throughput\n- [ ] a", {}, { FABLE_MODE_PROFILE: "conservative" }, false],
  ["PAUSED: hotfix\n- [ ] a", {}, {}, true],
  ["- [x] a -- evidence: 9 tests pass", {}, {}, true],
  ["TIER: conservative\n- [x] a -- evidence: 9 tests pass", {}, {}, false],
])("a sixth agent under %j, %j, %j", async (ledger, fields, env, allowed) => {
  expect(await fits((await withFiveRunning(ledger)).session, fields, env)).toBe(allowed);
});
