import { expect, test } from "bun:test";
import { headlessArguments } from "../../../src/clients/claude/headless-call.ts";
import { HeadlessOutput } from "../../../src/clients/claude/headless-result.ts";

const result = (fields) =>
  `${JSON.stringify({ type: "result", subtype: "success", is_error: false, num_turns: 1, ...fields })}\n`;

test.each([
  ["completed", { terminal_reason: "completed" }],
  ["failed", { terminal_reason: "api_error", is_error: true, api_error_status: 500 }],
  ["refused", { terminal_reason: "api_error", is_error: true, api_error_status: 401 }],
  ["logged-out", { terminal_reason: "api_error", is_error: true, api_error: "no_credential" }],
  ["stopped", { terminal_reason: "max_turns", subtype: "error_max_turns", is_error: true }],
  ["stopped", { terminal_reason: "hook_stopped" }],
  ["budget", { terminal_reason: "budget_exhausted", subtype: "error_max_budget_usd", is_error: true }],
  ["failed", { terminal_reason: "aborted_tools", subtype: "error_during_execution" }],
  ["failed", { terminal_reason: "a_future_reason" }],
  ["failed", { num_turns: 0 }],
])("%s: %j", (ending, fields) => {
  const output = new HeadlessOutput();
  output.add(result(fields));
  expect(output.result.ending).toBe(ending);
});

test("the last result counts, however the stream is cut and whatever else is in it", () => {
  const output = new HeadlessOutput();
  for (const character of `noise\nnull\n${result({ result: "first" })}${result({ result: "last" })}`)
    output.add(character);
  expect(output.result.text).toBe("last");
});

test("permissions are bypassed only on the user's word, and never for a judge", () => {
  const args = (role, fromUser) =>
    headlessArguments({ role }, { fromUser, settingsFile: "s", budgetUsd: Infinity }).join(" ");
  expect(args("work", [])).toStartWith("--permission-mode acceptEdits -p");
  expect(args("work", ["--permission-mode=auto"])).toStartWith("--permission-mode=auto -p");
  expect(args("work", ["--dangerously-skip-permissions"])).toStartWith("--dangerously-skip-permissions -p");
  expect(args("judge", ["--dangerously-skip-permissions"])).not.toContain("dangerously");
});
