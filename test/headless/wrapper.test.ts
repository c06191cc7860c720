import { describe, expect, test } from "bun:test";
import { CHECK, IS_WINDOWS, project, RESULT, withWrapper } from "./support.ts";

const RUN = ["run", "Write the answer", "--check", CHECK, "--json"];
const work = "touch answer.txt";
const result = (fields) => JSON.stringify({ ...RESULT, ...fields });

describe.skipIf(IS_WINDOWS)("a client that prints no stream", () => {
  test.each([
    ["one object", result({ total_cost_usd: 2 })],
    ["indented", JSON.stringify({ type: "result", ...RESULT, total_cost_usd: 2 }, undefined, 2)],
    ["a list", JSON.stringify([{ type: "system" }, { type: "result", ...RESULT, total_cost_usd: 2 }])],
    ["after a banner", `Using profile work\n${result({ total_cost_usd: 2, terminal_reason: undefined })}\n`],
  ])("is understood: %s", (_, prints) => {
    expect(withWrapper(project(), RUN, { work, prints }).json()).toMatchObject({ passed: true, costUsd: 2 });
  });

  test.each([
    [result({ is_error: true, terminal_reason: "api_error", result: "overloaded" }), "error", "overloaded"],
    [result({ subtype: "error_during_execution", terminal_reason: "aborted_tools" }), "error", "failed"],
    [result({ is_error: true, result: "Invalid API key · Please run /login" }), "logged-out", "log in"],
    ["Credit balance is too low", "error", "gave no result. Credit balance is too low"],
    ["{}", "error", "gave no result"],
  ])("does not pass with exit 0 and %s", (prints, ending, words) => {
    const run = withWrapper(project(), RUN, { work, prints });
    expect([run.exitCode, run.json()]).toMatchObject([1, { ending, message: expect.stringContaining(words) }]);
  });

  test("need not read a long task", () => {
    expect(withWrapper(project(), RUN.with(1, "-"), { work, input: "x".repeat(2_000_000) }).exitCode).toBe(0);
  });

  test("carries a relay", () => {
    const sandbox = project({ "PROGRESS.md": "- [ ] one\n" });
    const run = withWrapper(sandbox, ["relay", "--check", CHECK], {
      work: `${work}; echo "- [x] one" > PROGRESS.md; echo In. > .fable/DONE`,
    });
    expect([run.exitCode, run.stdout]).toEqual([0, expect.stringContaining("Done: In.")]);
  });

  test("is scored, whatever the user's git hooks demand", () => {
    const sandbox = project();
    sandbox.write(`${sandbox.home}/hooks/commit-msg`, "#!/bin/sh\nexit 1\n", 0o755);
    sandbox.git("config", "--global", "core.hooksPath", `${sandbox.home}/hooks`);
    const run = withWrapper(sandbox, ["eval", "--task", "split-bill", "--arm", "bare", "-n", "1", "--json"]);
    expect(run.json().arms).toMatchObject([{ trials: 1, falseDone: 1 }]);
  });
});
