import { asShape, number, text } from "../../system/shape.ts";
import type { Action } from "../action.ts";
import { patchedFiles } from "../edits.ts";
import type { HookEvent } from "../event.ts";
import { fieldsOf, type Outcome, type Payload, shellEvent } from "../payload.ts";
import { lastRowWith } from "../transcript.ts";

/** The payload looks the same for a pass and a failure. Only the transcript has the status, and all of the output. */
function outcomeOf(payload: Payload): Outcome {
  const id = JSON.stringify(payload.need("tool_use_id") ?? "");
  const row = lastRowWith(payload.text("transcript_path"), `"id":${id}`, '"type":"CommandExecution"');
  const item = fieldsOf(fieldsOf(row?.payload).item);
  const output = asShape(text, item.aggregated_output) ?? payload.text("tool_response") ?? "";
  return { ending: "exited", exitCode: asShape(number, item.exit_code), output: () => output };
}

/** The entries have no matcher, so Codex's other tools come here too, and end here. */
function toolEvent(payload: Payload, name: "PreToolUse" | "PostToolUse"): HookEvent | undefined {
  const tool = payload.need("tool_name") ?? "";
  const input = payload.needObject("tool_input");
  const command = asShape(text, input.command) ?? "";
  if (tool === "Bash") return shellEvent(payload, command, name === "PostToolUse" ? outcomeOf(payload) : undefined);
  const event = (action: Action): HookEvent => payload.event(name, { action, toolUseId: payload.need("tool_use_id") });
  if (tool === "apply_patch") return event({ kind: "edit", files: patchedFiles(command, payload.cwd) });
  const [prefix, server, ...rest] = tool.split("__");
  return prefix === "mcp" ? event({ kind: "other", server, tool: rest.join("__"), arguments: input }) : undefined;
}

export function readEvent(payload: Payload): HookEvent | undefined {
  const { name } = payload;
  switch (name) {
    case "PreToolUse":
    case "PostToolUse":
      return toolEvent(payload, name);
    case "SessionStart":
      return payload.event(name, { source: payload.need("source") ?? "startup" });
    case "UserPromptSubmit":
      return payload.event(name, {
        prompt: payload.need("prompt") ?? "",
        promptId: payload.text("turn_id"),
        sender: payload.text("agent_id") ? "agent" : "user",
        endedTasks: [],
      });
    case "Stop":
    case "SubagentStop":
      return payload.event(name, {
        wasSentBack: payload.needFlag("stop_hook_active"),
        lastMessage: payload.text("last_assistant_message"),
        backgroundTasks: [],
      });
    case "SessionEnd":
      return payload.event(name, { reason: payload.text("reason") ?? "other" });
    default:
      return undefined;
  }
}
