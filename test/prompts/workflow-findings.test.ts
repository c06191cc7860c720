import { describe, expect, test } from "bun:test";
import { finding, holds, runInProcess } from "./workflow-stage.ts";

const locations = (findings) => findings.map(({ location }) => location);

describe.each(["fable-review", "fable-sweep", "fable-bug-hunt"])("%s", (name) => {
  test("confirms only what a refuter saw to be true", async () => {
    const votes = { a: holds(), b: { verdict: "refuted", evidence: "Guarded above." }, c: null };
    const { result } = await runInProcess(name, "x", {
      findings: () => ({ findings: ["a", "b", "c"].map((location) => finding(location)) }),
      verdict: ({ label }) => votes[label.at(-1)],
    });
    expect([result.confirmed, result.refuted, result.unverified].map(locations)).toEqual([["a"], ["b"], ["c"]]);
  });

  test("verifies the worst 20 and reports the rest as unverified", async () => {
    const minor = Array.from({ length: 29 }, (_, line) => finding(`a:${line}`, "low"));
    const answers = { findings: () => ({ findings: [...minor, finding("worst")] }) };
    const { result, logs, inPhase } = await runInProcess(name, "x", answers);
    expect(inPhase("Verify")).toHaveLength(20);
    expect(result.confirmed[0].location).toBe("worst");
    expect(result.unverified).toHaveLength(10);
    expect(logs).toContain("Verifying the worst 20 of 30 findings.");
  });

  test("merges findings at one place without losing a claim", async () => {
    const findings = [finding("a", "low"), { ...finding("a"), claim: "Another bug" }];
    const { result } = await runInProcess(name, "x", { findings: () => ({ findings }) });
    expect(result.confirmed).toMatchObject([{ severity: "high", claims: ["Another bug", "Bug at a"] }]);
  });

  test("tells a search that failed from one that found nothing", async () => {
    const clean = await runInProcess(name, "x", { findings: () => ({ findings: [] }) });
    expect(clean.result).toMatchObject({ confirmed: [], notCovered: [] });
    const failed = await runInProcess(name, "x", { findings: () => null });
    expect(failed.result.notCovered).toHaveLength(failed.inPhase("Find").length);
  });
});

describe("fable-sweep", () => {
  test("needs no scout for given areas, and names those that it had no worker for", async () => {
    const { result, inPhase } = await runInProcess("fable-sweep", { task: "x", areas: ["a", "b", "c"], workers: 2 });
    expect(inPhase("Split")).toEqual([]);
    expect(result.notCovered).toEqual(["c"]);
  });

  test("covers the whole project when the scout fails", async () => {
    const { inPhase } = await runInProcess("fable-sweep", "x", { areas: () => null });
    expect(inPhase("Find").map(({ label }) => label)).toEqual(["sweep: the whole project"]);
  });
});

describe("fable-bug-hunt", () => {
  test("tells hunters what is known, and stops after a round with nothing new", async () => {
    const { result, inPhase } = await runInProcess("fable-bug-hunt", "x");
    expect(result).toMatchObject({ rounds: 2, exhausted: true });
    expect(inPhase("Find").at(-1).prompt).toContain("Bug at src/app.ts:1");
  });

  test("says so when the rounds run out first", async () => {
    const findings = ({ label }) => ({ findings: [finding(label)] });
    const { result } = await runInProcess("fable-bug-hunt", { rounds: 4 }, { findings });
    expect(result).toMatchObject({ rounds: 4, exhausted: false });
    expect(result.confirmed).toHaveLength(12);
  });

  test("does not call a scope exhausted while a hunter fails", async () => {
    const findings = ({ label }) => (label.endsWith("state") ? null : { findings: [] });
    const { result } = await runInProcess("fable-bug-hunt", { rounds: 2 }, { findings });
    expect(result).toMatchObject({ exhausted: false, notCovered: ["state, round 1", "state, round 2"] });
  });
});
