// Claude Code's side of a session, for the demo: the payloads that it would send, and how it would read a reply.
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import type { Reply } from "../client.ts";

export class Payloads {
  #calls = 0;

  constructor(private readonly cwd: string) {}

  start(source: "startup" | "compact"): string {
    return this.#event("SessionStart", { source });
  }

  compacting(): string {
    return this.#event("PreCompact", { trigger: "auto" });
  }

  prompt(prompt: string): string {
    return this.#event("UserPromptSubmit", { prompt });
  }

  written(path: string, content: string): string {
    return this.#call("PostToolUse", "Write", { file_path: path, content }, { tool_response: {} });
  }

  proposed(command: string): string {
    return this.#call("PreToolUse", "Bash", { command });
  }

  ended(command: string, exitCode: number, output: string): string {
    if (exitCode === 0) return this.#call("PostToolUse", "Bash", { command }, { tool_response: { stdout: output } });
    return this.#call("PostToolUseFailure", "Bash", { command }, { error: `Exit code ${exitCode}\n${output}` });
  }

  stop(message: string, again: boolean): string {
    return this.#event("Stop", { stop_hook_active: again, last_assistant_message: message, background_tasks: [] });
  }

  #call(event: string, tool: string, input: object, end: object = {}): string {
    return this.#event(event, { tool_name: tool, tool_input: input, tool_use_id: `call-${++this.#calls}`, ...end });
  }

  #event(name: string, fields: object): string {
    return JSON.stringify({
      session_id: "demo",
      cwd: this.cwd,
      permission_mode: "default",
      hook_event_name: name,
      ...fields,
    });
  }
}

/** The reverse of `renderReply`, for reading what a hook printed. */
export function readReply(printed: string): Reply {
  const reply = parseJson(printed);
  if (!isRecord(reply)) return { forModel: printed || undefined };
  const specific = isRecord(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
  const reason = asShape(text, specific.permissionDecisionReason ?? reply.reason);
  return {
    decision: reason ? { kind: specific.permissionDecision === "ask" ? "ask" : "block", reason } : undefined,
    forModel: asShape(text, specific.additionalContext),
    forUser: asShape(text, reply.systemMessage),
  };
}
