import { readTail } from "../../system/files.ts";
import { asShape, text } from "../../system/shape.ts";
import type { Action, ActionKind, EditedFile } from "../action.ts";
import { editedFile, patchedFiles, replacing, writing } from "../edits.ts";
import type { Common, EndedTask, HookEvent } from "../event.ts";
import { fieldsOf, type Outcome, type Payload, shellEvent, statusIn } from "../payload.ts";
import { lastRowWith } from "../transcript.ts";

/** A tool of an MCP server is named `<server>-<tool>`. */
export const TOOL_PATTERNS: Partial<Record<ActionKind, readonly string[]>> = {
  shell: ["Bash", "PowerShell"],
  edit: ["Edit", "Write"],
  other: [".+-.+"],
};

const STATUS = " completed with exit code ";
const TAIL_BYTES = 256 * 1024;
const MESSAGE_WAIT = { tries: 50, milliseconds: 20 };

/** Long output is put in a file, of which the result has only the start. */
function wholeOutput(shown: string): string {
  const path = shown.startsWith("Output too large") ? /Saved to: (.+)/.exec(shown)?.[1] : undefined;
  return (path && readTail(path, TAIL_BYTES)) || shown;
}

/** Every command "succeeds". How it ended is in a last line that the client adds. */
function outcomeOf(payload: Payload): Outcome {
  const result = (asShape(text, payload.needObject("tool_result").text_result_for_llm) ?? "").trimEnd();
  const lastLine = result.slice(result.lastIndexOf("\n") + 1);
  const output = (): string => wholeOutput(result.slice(0, -lastLine.length));
  if (lastLine.startsWith("<shellId: ") && lastLine.includes(STATUS)) {
    return {
      ending: "exited",
      exitCode: statusIn(lastLine.slice(lastLine.indexOf(STATUS) + STATUS.length, -1)),
      output,
    };
  }
  const taskId = /^<command .*?shellId: ([^\s>]+)/.exec(lastLine)?.[1];
  return taskId ? { ending: "background", taskId, output } : { ending: "exited", output: () => result };
}

/** With GPT models the input of an edit is a patch. */
function editedFiles({ fields, cwd }: Payload, tool: string): EditedFile[] {
  if (typeof fields.tool_input === "string") return patchedFiles(fields.tool_input, cwd);
  const input = fieldsOf(fields.tool_input);
  // `Write` refuses a file that exists.
  if (tool === "Write") return editedFile(input.path, cwd, writing(input.file_text), { isNew: true });
  return editedFile(input.path, cwd, replacing([{ old: input.old_str, added: input.new_str }]), { isNew: false });
}

/** To the rules, the end of a background command is a prompt from a task, however the client reports it. */
function taskReport(payload: Payload, endedTasks: readonly EndedTask[], common: Partial<Common>): HookEvent {
  return payload.event("UserPromptSubmit", { ...common, prompt: "", sender: "task", endedTasks });
}

function tasksIn(notification: string): EndedTask[] {
  const reports = notification.matchAll(
    /\(shellId: ([^\s)]+)\) has (?:exited with exit code (-?\d+)|completed successfully)/g,
  );
  return Array.from(reports, ([, id, status = "0"]) => ({
    id,
    ending: "exited",
    exitCode: Number(status),
    output: () => "",
  }));
}

function toolEvent(
  payload: Payload,
  name: "PreToolUse" | "PostToolUse",
  common: Partial<Common>,
): HookEvent | undefined {
  const tool = payload.need("tool_name") ?? "";
  const event = (action: Action): HookEvent => payload.event(name, { ...common, action, toolUseId: undefined });
  if (TOOL_PATTERNS.edit?.includes(tool)) return event({ kind: "edit", files: editedFiles(payload, tool) });
  const input = payload.needObject("tool_input");
  if (TOOL_PATTERNS.shell?.includes(tool)) {
    const outcome = name === "PostToolUse" ? outcomeOf(payload) : undefined;
    return shellEvent(payload, asShape(text, input.command) ?? "", outcome, common);
  }
  if (name === "PostToolUse" && (tool === "read_bash" || tool === "read_powershell")) {
    const { exitCode, output } = outcomeOf(payload);
    const task = { id: asShape(text, input.shellId), ending: "exited", exitCode, output } as const;
    return exitCode === undefined ? undefined : taskReport(payload, [task], common);
  }
  const [server, ...rest] = tool.split("-");
  return rest.length > 0 ? event({ kind: "other", server, tool: rest.join("-"), arguments: input }) : undefined;
}

/** Stop has no final message, and the transcript gets it a moment later, just before the row of this very hook. */
function finalMessage(payload: Payload): string | undefined {
  const path = payload.text("transcript_path");
  for (let tries = path ? MESSAGE_WAIT.tries : 0; tries > 0; tries--) {
    const started = lastRowWith(path, '"type":"hook.start"', '"hookType":"agentStop"');
    if (Date.parse(asShape(text, started?.timestamp) ?? "") >= Date.parse(payload.text("timestamp") ?? "")) {
      return asShape(text, fieldsOf(lastRowWith(path, '"type":"assistant.message"')?.data).content);
    }
    Bun.sleepSync(MESSAGE_WAIT.milliseconds);
  }
  return undefined;
}

export function readEvent(payload: Payload): HookEvent | undefined {
  const { name } = payload;
  // A subagent has a session of its own, with a prompt and a Stop besides its SubagentStop.
  const parent = payload.text("parent_agent_id");
  const common = parent ? { sessionId: parent } : {};
  switch (name) {
    case "PreToolUse":
    case "PostToolUse":
      return toolEvent(payload, name, common);
    case "SessionStart":
      return payload.event(name, { source: payload.need("source") === "resume" ? "resume" : "startup" });
    case "UserPromptSubmit": {
      if (parent) return undefined;
      const prompt = payload.need("prompt") ?? "";
      if (prompt.trimStart().startsWith("<system_notification>")) return taskReport(payload, tasksIn(prompt), common);
      return payload.event(name, { prompt, sender: "user", endedTasks: [] });
    }
    case "Notification": {
      const tasks = tasksIn(payload.text("message") ?? "");
      return tasks.length > 0
        ? taskReport(payload, tasks, { sessionId: payload.text("sessionId") ?? "unknown", missing: [] })
        : undefined;
    }
    case "Stop":
    case "SubagentStop":
      if (name === "Stop" && parent) return undefined;
      return payload.event(name, {
        wasSentBack: payload.needFlag("stop_hook_active"),
        lastMessage: payload.text("last_assistant_message") ?? (parent ? undefined : finalMessage(payload)),
        backgroundTasks: [],
      });
    case "SessionEnd":
      return payload.event(name, { reason: payload.text("reason") ?? "other" });
    default:
      return undefined;
  }
}
