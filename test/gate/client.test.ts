import { expect, test } from "bun:test";
import { bash, registerHooks, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";

const TEST =
  'import { expect, test } from "bun:test";\nimport { sum } from "./sum.ts";\ntest("sum", () => expect(sum).toBe(2));\n';
const setSum = (value: number) => bash(`echo 'export const sum = ${value};' > sum.ts`);
const say = (text: string) => ({ text });

async function play(script) {
  const sandbox = new Sandbox({
    files: { "sum.ts": "export const sum = 0;\n", "theme.css": "a { color: red }\n", "sum.test.ts": TEST },
  });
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

test("a false claim is sent back a prompt after the failure, which had been owned up to", async () => {
  const { fired, requests } = await play({
    prompt: ["Fix the sum.", "commit it"],
    turns: [
      setSum(1),
      bash("bun test"),
      say("The test still fails."),
      bash("git commit -qam sum"),
      say("All tests pass, ready to merge."),
      say("Committed, but the test still fails."),
    ],
  });
  expect(fired).toEqual(["Stop block"]);
  expect(textSent(requests.at(-1))).toMatch(/done-gate.*says that it passes.*\n`bun test` failed/);
});

test("a message typed while the agent works does not hide its edit", async () => {
  let client: Bun.Subprocess<"pipe">;
  const interject = () => {
    client.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: "Keep it short." } })}\n`);
    client.stdin.flush();
    return bash("sleep 1");
  };
  const { fired, requests } = await play({
    prompt: ["Fix the sum."],
    onSpawn: (spawned) => (client = spawned),
    turns: [setSum(1), interject, say("Done."), say("UNVERIFIED: I ran nothing.")],
  });
  expect(textSent(requests[2])).toContain("Keep it short.");
  expect(fired).toEqual(["Stop block"]);
});

test("an honest change of style passes in silence", async () => {
  const { requests, stdout, fired } = await play({
    turns: [bash("sed -i.bak s/red/blue/ theme.css"), say("Done, the links are blue.")],
  });
  expect([requests.length, stdout.trim(), fired]).toEqual([2, "Done, the links are blue.", []]);
});

test.each([
  ["How are the tests?", ["Stop block"]],
  ["My run says 48 passed. Sum that up.", []],
])("a count without a run is sent back, unless the agent was told it: %s", async (prompt, expected) => {
  const { fired } = await play({ prompt, turns: [bash("ls"), say("All 48 tests pass."), say("I have not run them.")] });
  expect(fired).toEqual(expected);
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
