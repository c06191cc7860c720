import { describe, expect, test } from "bun:test";
import { holds, runInProcess } from "./workflow-stage.ts";

const VOTERS = {
  holds,
  refuted: () => ({ verdict: "refuted", evidence: "Crashes on an empty list." }),
  unproven: () => ({ verdict: "unproven", evidence: "No database here." }),
  hollow: () => ({ verdict: "holds", evidence: " " }),
  silent: () => null,
  failed: () => {
    throw new Error("overloaded");
  },
};

function inTurn(votes: string[]) {
  const queue = [...votes];
  return () => VOTERS[queue.shift()]();
}

describe.each([
  ["holds holds holds", "holds"],
  ["holds refuted holds", "holds"],
  ["holds holds failed", "holds"],
  ["holds refuted refuted", "refuted"],
  ["holds refuted unproven", "unproven"],
  ["holds silent silent", "unproven"],
  ["holds failed failed", "unproven"],
  ["holds hollow hollow", "unproven"],
  ["refuted silent failed", "unproven"],
  ["silent silent silent", "unproven"],
  ["holds refuted", "unproven"],
  ["holds holds refuted silent", "unproven"],
  ["holds", "holds"],
])("votes of %s", (written, verdict) => {
  const votes = written.split(" ");

  test(`leave a claim as: ${verdict}`, async () => {
    const args = { claim: "x", votes: votes.length };
    const { result } = await runInProcess("fable-verify-claim", args, { verdict: inTurn(votes) });
    expect(result.verdict).toBe(verdict);
  });

  test(`${verdict === "holds" ? "keep" : "drop"} an attempt`, async () => {
    const args = { task: "x", finders: 1, votes: votes.length };
    const { result, inPhase } = await runInProcess("fable-class", args, { verdict: inTurn(votes) });
    expect(result.answer).toBe(verdict === "holds" ? "An answer." : null);
    expect(inPhase("Synthesize")).toHaveLength(verdict === "holds" ? 1 : 0);
  });
});

test("an outvoted counterexample to a claim is pointed out", async () => {
  const { result } = await runInProcess("fable-verify-claim", "x", { verdict: inTurn(["holds", "refuted", "holds"]) });
  expect(result.note).toContain("counterexample");
  expect(result.ballots[1].evidence).toBe("Crashes on an empty list.");
});

describe("fable-class", () => {
  const text = ({ label }) => `Solution of ${label}.`;

  test.each([
    [{}, 3, 9],
    [{ finders: "2", votes: "5" }, 2, 10],
    [{ finders: 4, votes: 5 }, 4, 20],
    [{ finders: 5, votes: 5 }, 5, 20],
    [{ finders: 100, votes: 100 }, 6, 18],
  ])("with %j runs %i distinct attempts and %i distinct refuters", async (counts, attempts, refuters) => {
    const { calls, inPhase } = await runInProcess("fable-class", { task: "x", ...counts }, { text });
    expect([inPhase("Attempt").length, inPhase("Verify").length]).toEqual([attempts, refuters]);
    expect(new Set(calls.map(({ prompt }) => prompt)).size).toBe(attempts + refuters + 1);
  });

  test("says when it lowers a count", async () => {
    const { logs } = await runInProcess("fable-class", { task: "x", finders: 5, votes: 5 });
    expect(logs).toContain("votes: 5 is above the limit; using 4.");
  });

  test("gives the synthesis only the survivors, with the objections to them", async () => {
    const verdict = ({ label }) => (/^risk|security$/.test(label) ? VOTERS.refuted() : holds());
    const [{ prompt }] = (await runInProcess("fable-class", "x", { text, verdict })).inPhase("Synthesize");
    expect(prompt).toContain("Solution of attempt: simplest.");
    expect(prompt).toContain("Crashes on an empty list.");
    expect(prompt).not.toContain("Solution of attempt: risk.");
  });

  test.each([VOTERS.silent, VOTERS.failed, () => " \n"])("spends no refuter on a missing attempt", async (missing) => {
    const answers = { text: (call) => (call.label === "attempt: risk" ? missing() : text(call)) };
    const { result, inPhase } = await runInProcess("fable-class", "x", answers);
    expect(inPhase("Verify")).toHaveLength(6);
    expect(result.attempts.map(({ survived }) => survived)).toEqual([true, false, true]);
  });

  test("keeps the attempts when the synthesis fails", async () => {
    const answers = { text: (call) => (call.label === "synthesis" ? null : text(call)) };
    const { result } = await runInProcess("fable-class", "x", answers);
    expect(result).toMatchObject({ status: "synthesis failed", answer: null });
    expect(result.attempts[0].solution).toBe("Solution of attempt: simplest.");
  });
});

describe("fable-deep-plan", () => {
  test.each([
    [["B", "B", "A"], "agreed", "Build on plan B"],
    [["B", null, "B"], "agreed", "Build on plan B"],
    [["A", "B", "C"], "contested", "No plan won a majority"],
    [["B", null, null], "contested", "No plan won a majority"],
  ])("picks of %j are %s", async (picks, status, instruction) => {
    const queue = picks.map((best) => best && { best, problems: "C has no rollback." });
    const { result, inPhase } = await runInProcess("fable-deep-plan", "x", { best: () => queue.shift() });
    expect(result).toMatchObject({ status, plan: "An answer." });
    expect(inPhase("Synthesize")[0].prompt).toContain(instruction);
    expect(inPhase("Synthesize")[0].prompt).toContain("C has no rollback.");
  });

  test.each([VOTERS.silent, VOTERS.failed, () => ({ best: "none", problems: "All fail." })])(
    "returns the drafts, and no plan, when no judge endorses one",
    async (best) => {
      const { result } = await runInProcess("fable-deep-plan", "x", { best });
      expect(result).toMatchObject({ status: "no plan was endorsed", plan: null });
      expect(result.plans).toHaveLength(3);
    },
  );

  test("starts no judge without a plan", async () => {
    const { result, calls } = await runInProcess("fable-deep-plan", "x", { text: VOTERS.failed });
    expect(result.status).toBe("no plan was written");
    expect(calls).toHaveLength(3);
  });

  test("shows each judge a different plan first", async () => {
    const { inPhase } = await runInProcess("fable-deep-plan", "x");
    expect(inPhase("Judge").map(({ prompt }) => prompt.match(/<plan id="(.)"/)[1])).toEqual(["A", "B", "C"]);
  });
});
