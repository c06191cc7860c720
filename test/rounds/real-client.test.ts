import { expect, test } from "bun:test";
import { bash, registerHooks, runClient, textSent } from "../support/client.ts";
import { DETAILED, FILLED_GOAL_TREE, LEDGER, round } from "./round.ts";

const agent = (input) => ({
  tool: "Agent",
  input: { description: "build", prompt: DETAILED, run_in_background: false, ...input },
});
const lastSent = (request) =>
  textSent({
    messages: request.messages.slice(request.messages.findLastIndex(({ role }) => role === "assistant") + 1),
  });

test("a whole round: plan, refusals, an invented tick, real evidence and a regression check", async () => {
  const { sandbox } = round("# Round\n", {
    ".fable/.pdca_enabled": "",
    ".fable/GOAL_TREE.md": FILLED_GOAL_TREE,
    ".fable/BASELINE.yaml": "metrics:\n  size: {command: wc -c < report.txt, direction: lower, value: 100}\n",
  });
  registerHooks(sandbox);
  const steps = [
    [agent({}), "[plan-gate]"],
    [bash('fable card add "Write the report" --accept "grep -q total report.txt"'), "Added card 1"],
    [agent({ model: "opus" }), "[model-ceiling]"],
    [agent({ model: "haiku" }), "Subagent done."],
    [bash("perl -pi -e 's/\\[ \\](.*)/[x]$1 -- evidence: every check passed/' .fable/LEDGER.md"), ""],
    [{ text: "The card is finished." }, "[card-receipt]"],
    [bash("fable card done 1"), "Card 1 is done"],
    [bash("fable regression collect && fable regression check"), "improved"],
  ];
  const run = await runClient(sandbox, {
    args: ["--model", "sonnet", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    turns: [...steps.map(([turn]) => turn), { text: "The report is written." }],
    subagents: [[bash("echo total > report.txt")]],
  });
  expect(textSent(run.requests[0])).toContain("One small card at a time");
  expect(run.requests.slice(1).map(lastSent)).toEqual(steps.map(([, answer]) => expect.stringContaining(answer)));
  expect(run.stdout).toContain("The report is written.");
  expect(sandbox.read(LEDGER)).toMatch(/\[x\] 1\..*`grep -q total report.txt` passed/);
});

test("the variables reach the shells of the agent and a subagent, under a narrow permission rule", async () => {
  const { sandbox } = round("MODE: light\n- [x] 1. a -- evidence: 9 tests pass\n- [ ] 2. b\n", {
    "show.sh": 'echo "$FABLE_CARD_ID $FABLE_SESSION_ID" >> ../seen',
  });
  registerHooks(sandbox);
  const id = crypto.randomUUID();
  await runClient(sandbox, {
    args: ["--session-id", id, "--allowedTools", "Bash(sh show.sh)"],
    turns: [bash("sh show.sh"), agent({})],
    subagents: [[bash("sh show.sh")]],
  });
  expect(sandbox.read("../seen")).toBe(`2 ${id}\n2 ${id}\n`);
});

test("of seven agents launched together five run, and their slots come free", async () => {
  const { sandbox } = round("MODE: light\n- [ ] 1. a\n");
  registerHooks(sandbox);
  const refusalsSeen = Promise.withResolvers();
  const run = await runClient(sandbox, {
    turns: [
      { blocks: Array.from({ length: 7 }, () => agent({ run_in_background: true })) },
      () => {
        refusalsSeen.resolve();
        return { text: "Waiting." };
      },
      agent({}),
    ],
    subagents: Array.from({ length: 5 }, () => [() => refusalsSeen.promise.then(() => ({ text: "Built." }))]),
  });
  expect(textSent(run.requests.at(-1)).match(/\[agent-cap\]/g)).toHaveLength(2);
  expect(new Set(run.all.flatMap(({ agentId }) => agentId ?? [])).size).toBe(6);
});

test("FABLE_UNATTENDED does nothing from the agent's shell, and is shown when a project's settings set it", async () => {
  const { sandbox } = round("- [ ] 1. a\n");
  registerHooks(sandbox);
  const exported = await runClient(sandbox, { turns: [bash("export FABLE_UNATTENDED=1"), { text: "Done." }] });
  expect(textSent(exported.requests.at(-1))).toContain("[open-cards]");
  sandbox.write(".claude/settings.json", JSON.stringify({ env: { FABLE_UNATTENDED: "1" } }));
  const cloned = await runClient(sandbox, { prompt: ["Look around."], turns: [{ text: "Done." }] });
  expect(cloned.stdout).toContain("FABLE_UNATTENDED=1 keeps that from holding");
});
