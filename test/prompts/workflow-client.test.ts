import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { holds, runInClient } from "./workflow-stage.ts";

const confirmed = [{ location: "src/app.ts:1" }];
const RUNS = [
  ["fable-class", "task", { planner: 4, verifier: 9 }, { status: "held", answer: "An answer." }],
  ["fable-verify-claim", "claim", { verifier: 3 }, { verdict: "holds" }],
  ["fable-deep-plan", "task", { planner: 4, judge: 3 }, { status: "agreed", plan: "An answer." }],
  ["fable-review", "target", { critic: 5, verifier: 1 }, { confirmed, notCovered: [] }],
  ["fable-sweep", "task", { explorer: 1, critic: 2, verifier: 1, planner: 1 }, { confirmed, summary: "An answer." }],
  ["fable-bug-hunt", "scope", { critic: 6, verifier: 1 }, { confirmed, exhausted: true }],
] as const;

const [INSTALLED, PLUGIN] = [
  { layout: "installed", form: "text" },
  { layout: "plugin", form: "an object" },
] as const;

// The scripts share the code that reads their input and names their agents, so each is run in one of the two ways.
test.each(RUNS.map((run, index) => [...run, index % 2 ? PLUGIN : INSTALLED] as const))(
  "%s runs on fable's read-only agents",
  async (name, field, roles, expected, { layout, form }) => {
    const args = form === "text" ? "the parser" : { [field]: "the parser" };
    const { result, agents } = await runInClient(new Sandbox(), layout, name, args);
    expect(result).toMatchObject(expected);
    const wanted = Object.entries(roles).flatMap(([role, count]) => Array(count).fill(`fable-${role}`));
    expect(agents.map(({ role }) => role).sort()).toEqual(wanted.sort());
    expect(agents.flatMap(({ tools }) => tools).filter((tool) => /Edit|Write|Agent/.test(tool))).toEqual([]);
  },
);

test("a script that was copied without the agents still runs", async () => {
  const { result, agents } = await runInClient(new Sandbox(), "alone", "fable-verify-claim", "It works.");
  expect(result.verdict).toBe("holds");
  expect(agents).toHaveLength(3);
});

test("a refuter that gives no verdict, and one whose API fails, are not votes in favour", async () => {
  const verdict = ({ prompt }) => {
    if (prompt.includes("could be abused")) return null;
    return prompt.includes("real entry point to the result") ? new Error("overloaded") : holds();
  };
  const { result } = await runInClient(
    new Sandbox(),
    "installed",
    "fable-class",
    { task: "x", finders: 1 },
    { verdict },
  );
  expect(result).toMatchObject({ status: "no attempt held", answer: null });
  expect(result.attempts[0].ballots.map(({ verdict }) => verdict)).toEqual(["holds", "unproven", "unproven"]);
});

test("the model is told why its input was refused, and no agent starts", async () => {
  const { notification, agents } = await runInClient(new Sandbox(), "installed", "fable-class", {
    task: "x",
    votes: 0,
  });
  expect(notification).toContain("must be a whole number");
  expect(agents).toEqual([]);
});
