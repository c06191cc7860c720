import { absolutePath } from "../../system/paths.ts";
import { asShape, text } from "../../system/shape.ts";
import type { Action, ActionKind } from "../action.ts";
import { editedFile, replacing, writing } from "../edits.ts";
import type { EventName, HookEvent } from "../event.ts";
import { type Fields, fieldsOf, type Outcome, type Payload, shellEvent, statusIn } from "../payload.ts";
import { lastRowWith } from "../transcript.ts";

/** PreCompress is left out: it fires before every request, whether it compresses or not. */
export const EVENT_NAMES: Partial<Record<EventName, string>> = {
  SessionStart: "SessionStart",
  UserPromptSubmit: "BeforeAgent",
  PreToolUse: "BeforeTool",
  PostToolUse: "AfterTool",
  Stop: "AfterAgent",
  SessionEnd: "SessionEnd",
};

export const TOOL_PATTERNS: Partial<Record<ActionKind, readonly string[]>> = {
  shell: ["run_shell_command"],
  edit: ["write_file", "replace"],
  other: ["mcp_.*"],
};

const OUTPUT = "Output: ";

/** The result is the output and then labelled lines, of which "Exit Code" is left out for 0. */
function outcomeOf({ llmContent, returnDisplay, error }: Fields): Outcome {
  const lines = (asShape(text, llmContent) ?? "").split("\n");
  const take = (label: string): string | undefined =>
    lines.at(-1)?.startsWith(label) ? lines.pop()?.slice(label.length) : undefined;
  if (take("</untrusted_context>") !== undefined) lines.shift();
  const [first = ""] = lines;
  const output = (): string => {
    const shown = lines.join("\n").slice(first.startsWith(OUTPUT) ? OUTPUT.length : 0);
    return shown === "(empty)" ? "" : shown;
  };
  if (first.startsWith("Command moved to background")) return { ending: "background", output };
  if (first.startsWith("Command was automatically cancelled")) return { ending: "timeout", output };
  if (first.startsWith("Command was cancelled")) return { ending: "interrupted", output };
  if (error || !first.startsWith(OUTPUT) || !take("Process Group PGID: ")) return { ending: "exited", output };
  take("Background PIDs: ");
  // A command can print such lines itself. What the user is shown has only those.
  if (output() === returnDisplay) return { ending: "exited", exitCode: 0, output };
  const [signal, status] = [take("Signal: "), take("Exit Code: ")];
  return { ending: "exited", exitCode: status ? statusIn(status) : signal ? 128 + (statusIn(signal) ?? 0) : 0, output };
}

function toolEvent(payload: Payload, name: "PreToolUse" | "PostToolUse"): HookEvent | undefined {
  const tool = payload.need("tool_name") ?? "";
  const input = payload.needObject("tool_input");
  const response = name === "PostToolUse" ? payload.needObject("tool_response") : undefined;
  if (TOOL_PATTERNS.shell?.includes(tool)) {
    const cwd = absolutePath(asShape(text, input.dir_path) || ".", payload.cwd);
    return shellEvent(payload, asShape(text, input.command) ?? "", response && outcomeOf(response), { cwd });
  }
  if (response?.error) return undefined;
  const event = (action: Action): HookEvent => payload.event(name, { action, toolUseId: undefined });
  if (TOOL_PATTERNS.edit?.includes(tool)) {
    const change = { old: input.old_string, added: input.new_string, everywhere: input.allow_multiple };
    const proposed = tool === "write_file" ? writing(input.content) : replacing([change]);
    const { isNewFile, originalContent } = fieldsOf(response?.returnDisplay);
    const known = isNewFile === true ? { isNew: true } : { isNew: false, earlierText: originalContent };
    return event({ kind: "edit", files: editedFile(input.file_path, payload.cwd, proposed, known) });
  }
  const { server_name: server, tool_name: own } = fieldsOf(payload.fields.mcp_context);
  return text.fits(server)
    ? event({ kind: "other", server, tool: asShape(text, own) ?? tool, arguments: input })
    : undefined;
}

/** A headless run puts what hooks said at its start in front of the prompt. */
function asTyped(prompt: string): string {
  return prompt.replace(/^<hook_context>.*?<\/hook_context>\s*/s, "");
}

/** The payload has all that was said since the prompt, so after a hold it still has the claim that was taken back. */
function finalMessage(payload: Payload): string | undefined {
  const said = payload.need("prompt_response");
  const last = asShape(text, lastRowWith(payload.text("transcript_path"), '"type":"gemini"')?.content)?.trim();
  return last && said?.trimEnd().endsWith(last) ? last : said;
}

export function readEvent(payload: Payload): HookEvent | undefined {
  switch (payload.name) {
    case "BeforeTool":
      return toolEvent(payload, "PreToolUse");
    case "AfterTool":
      return toolEvent(payload, "PostToolUse");
    case "SessionStart":
      return payload.event("SessionStart", { source: payload.need("source") ?? "startup" });
    case "BeforeAgent":
      return payload.event("UserPromptSubmit", {
        prompt: asTyped(payload.need("prompt") ?? ""),
        sender: "user",
        endedTasks: [],
      });
    case "AfterAgent":
      // The flag is false again after a tool call, so false tells nothing.
      return payload.event("Stop", {
        wasSentBack: payload.needFlag("stop_hook_active") || undefined,
        lastMessage: finalMessage(payload),
        backgroundTasks: [],
      });
    case "SessionEnd":
      return payload.event("SessionEnd", { reason: payload.text("reason") ?? "other" });
    default:
      return undefined;
  }
}
