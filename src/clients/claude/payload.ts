import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import type { BackgroundTask, EndedTask, EventDetails, EventName, HookEvent, ToolCall } from "../event.ts";
import { fieldsOf, type Payload } from "../payload.ts";
import { readOutputFile } from "./shell-result.ts";
import { actionOf, type RawCall } from "./tools.ts";

// Only these openings tell finished background work, and a subagent's message, from what the user typed.
const NOTIFICATION = "<task-notification>";
const AGENT_MESSAGE = "<agent-message ";

function endedTask(block: string): EndedTask {
  const field = (tag: string): string | undefined => new RegExp(`<${tag}>(.*?)</${tag}>`, "s").exec(block)?.[1];
  const status = field("status");
  const code = /exit code (\d+)\)?$/.exec(field("summary") ?? "")?.[1];
  return {
    id: field("task-id"),
    ending: status === "completed" || status === "failed" ? "exited" : "interrupted",
    exitCode: code === undefined ? (status === "completed" ? 0 : 1) : Number(code),
    output: () => readOutputFile(field("output-file")) ?? "",
  };
}

function readPrompt(prompt: string): EventDetails["UserPromptSubmit"] {
  const opening = prompt.trimStart();
  if (opening.startsWith(AGENT_MESSAGE)) return { prompt, sender: "agent", endedTasks: [] };
  if (!opening.startsWith(NOTIFICATION)) return { prompt, sender: "user", endedTasks: [] };
  return { prompt, sender: "task", endedTasks: prompt.split(NOTIFICATION).slice(1).map(endedTask) };
}

function toolCall(payload: Payload, end?: Pick<RawCall, "response" | "error">): ToolCall {
  const call = { input: payload.needObject("tool_input"), tool: payload.need("tool_name") ?? "", ...end };
  return { action: actionOf(call, payload.cwd), toolUseId: payload.need("tool_use_id") };
}

function runningTasks(tasks: unknown): BackgroundTask[] {
  return (Array.isArray(tasks) ? tasks : [])
    .filter(isRecord)
    .filter((task) => task.status === undefined || task.status === "running" || task.status === "pending")
    .map((task) => ({
      id: asShape(text, task.id) ?? "",
      type: asShape(text, task.type) ?? "",
      command: asShape(text, task.command),
    }));
}

function ending(payload: Payload): EventDetails["Stop"] {
  return {
    wasSentBack: payload.needFlag("stop_hook_active"),
    lastMessage: payload.text("last_assistant_message"),
    backgroundTasks: runningTasks(payload.fields.background_tasks),
  };
}

const DETAILS: { [N in EventName]: (payload: Payload) => EventDetails[N] } = {
  SessionStart: (payload) => ({ source: payload.need("source") ?? "startup" }),
  UserPromptSubmit: (payload) => readPrompt(payload.need("prompt") ?? ""),
  PreToolUse: toolCall,
  PreSkillShellCommand: toolCall,
  PostToolUse: (payload) => toolCall(payload, { response: fieldsOf(payload.fields.tool_response) }),
  PostToolUseFailure: (payload) => toolCall(payload, { error: payload.need("error") ?? "" }),
  PostModelSwitch: (payload) => ({ toModel: payload.need("to_model") ?? "" }),
  ConfigChange: ({ fields, cwd }) => ({
    // The client reloads all its files together, so the one that changed need not be the one at fault.
    fileThatStopsHooks: async () =>
      fields.source === "skills" ? undefined : (await import("./settings-layers.ts")).fileThatStopsHooks(cwd),
  }),
  SubagentStart: () => ({}),
  SubagentStop: ending,
  Stop: ending,
  PreCompact: (payload) => ({ trigger: payload.text("trigger") ?? "auto" }),
  SessionEnd: (payload) => ({ reason: payload.text("reason") ?? "other" }),
};

/** A terminal asks in every mode, and a headless run in none. Older clients do not tell, so there the mode is the guess. */
function isAttended({ fields }: Payload): boolean {
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED;
  return attended ? attended === "1" : fields.permission_mode !== "bypassPermissions";
}

export function readEvent(payload: Payload): HookEvent | undefined {
  if (!Object.hasOwn(DETAILS, payload.name)) return undefined;
  const name = payload.name as EventName;
  return payload.event(name, {
    ...(DETAILS[name](payload) as object),
    promptId: payload.text("prompt_id"),
    // A skill's inline command has no permission prompt to fall back on.
    canAsk: name === "PreToolUse" && isAttended(payload),
    plugin: process.env.CLAUDE_PLUGIN_ROOT || undefined,
  });
}

/** What a `statusLine` command is given. Any other input stands for no session, in the current folder. */
export function readStatusPayload(source: string): { sessionId: string; cwd: string } {
  const { session_id: id, cwd } = fieldsOf(parseJson(source));
  return { sessionId: asShape(text, id) || "unknown", cwd: asShape(text, cwd) || process.cwd() };
}

/** An event that changes nothing, for `fable doctor` to send to a hook program. */
export function probePayload(sessionId: string, cwd: string): string {
  return JSON.stringify({ hook_event_name: "SessionStart", session_id: sessionId, cwd, source: "resume" });
}
