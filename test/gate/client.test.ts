import { expect, test } from "bun:test";
import { bash, registerHooks, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";

const TEST =
  'import { expect, test } from "bun:test";\nimport { sum } from "./sum.ts";\ntest("sum", () => expect(sum).toBe(2));\n';
const setSum = (value: number) => bash(`echo 'export const sum = ${value};' > sum.ts`);
const say = (text: string) => ({ text });

async function play(script) {
  const sandbox = new Sandbox({ files: { "sum.ts": "export const sum = 0;\n", "sum.test.ts": TEST } });
  registerHooks(sandbox);
  const run = await runClient(sandbox, script);
  expect(run.exitCode).toBe(0);
  const fired = sandbox.fable(["log", "--json", "--rule", "done-gate"]).json().entries;
  return { ...run, sandbox, fired: fired.map(({ event, kind }) => `${event} ${kind}`) };
}

test("a failure behind a pipe sends the turn back, and a real pass ends it", async () => {
  const { requests, fired, stdout } = await play({
    turns: [
      setSum(1),
      bash("bun test 2>&1 | tail -5"),
      say("Tests pass."),
      setSum(2),
      bash("bun test"),
      say("Now they do pass."),
    ],
  });
  expect(textSent(requests[3])).toMatch(/done-gate.*`bun test` failed: .*1 fail/);
  expect(fired).toEqual(["Stop block"]);
  expect(stdout).toContain("Now they do pass.");
});

test("an agent that insists is let go after two blocks", async () => {
  const { fired, requests } = await play({ turns: [setSum(1)] });
  expect(fired).toEqual(["Stop block", "Stop block", "Stop notify"]);
  expect(requests).toHaveLength(4);
});

test.each([
  [2, []],
  [1, ["Stop block"]],
])("a background check of sum = %d is waited for, then judged", async (value, expected) => {
  const { fired } = await play({
    turns: [
      setSum(value),
      bash("sleep 2; bun test", { run_in_background: true }),
      say("Started."),
      say("All tests pass."),
      say("UNVERIFIED: the test fails."),
    ],
  });
  expect(fired).toEqual(expected);
});

test("a subagent is held to its edit, and its receipt serves its parent", async () => {
  const input = {
    description: "fix",
    prompt: "Fix the sum.",
    subagent_type: "general-purpose",
    run_in_background: false,
  };
  const { fired } = await play({
    turns: [{ tool: "Agent", input }, say("Tests pass."), say("Tests pass.")],
    subagents: [[setSum(2), say("Done."), bash("fable check -- bun test"), say("Tests pass.")]],
  });
  expect(fired).toEqual(["SubagentStop block"]);
});
