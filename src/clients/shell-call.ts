// A shell call of a client that has one tool for it, and one event after it whatever the outcome.
import type { ShellResult } from "./action.ts";
import type { Common, HookEvent } from "./event.ts";
import type { Payload } from "./payload.ts";

export type Outcome = Pick<ShellResult, "ending" | "output"> & Partial<Pick<ShellResult, "exitCode" | "taskId">>;

/** Digits as a number, without a regular expression, which an ordinary call does not pay for. */
export function statusIn(digits: string): number | undefined {
  return digits.trim() !== "" && Number.isInteger(Number(digits)) ? Number(digits) : undefined;
}

function resultOf({ ending, exitCode, taskId, output }: Outcome): ShellResult {
  // A search that finds nothing exits 1 in silence, and that is no failure.
  const failed = exitCode !== undefined && exitCode !== 0 && (exitCode !== 1 || output().trim() !== "");
  return { ending, exitCode, taskId, output, reportedAsFailure: failed || ending === "timeout", changedFiles: [] };
}

/** Without an outcome, the event before the call. */
export function shellEvent(payload: Payload, text: string, outcome?: Outcome, common: Partial<Common> = {}): HookEvent {
  const result = outcome && resultOf(outcome);
  const name = !result ? "PreToolUse" : result.reportedAsFailure ? "PostToolUseFailure" : "PostToolUse";
  const dialect = process.platform === "win32" ? "powershell" : "bash";
  return payload.event(name, {
    ...common,
    toolUseId: payload.text("tool_use_id"),
    action: { kind: "shell", text, dialect, result },
  });
}
