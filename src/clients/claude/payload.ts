import { isAbsolutePath } from "../../system/paths.ts";
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import type { Client } from "../client.ts";
import type { BackgroundTask, EventDetails, EventName, HookEvent, ToolCall } from "../event.ts";
import { readPrompt } from "./prompt.ts";
import { actionOf, type Fields as Payload, type RawCall } from "./tools.ts";

/** Reads a text field that we rely on, and notes when it is absent. */
type Need = (field: string) => string | undefined;

function toolCall(payload: Payload, need: Need, cwd: string, end?: Pick<RawCall, "response" | "error">): ToolCall {
  if (!isRecord(payload.tool_input)) need("tool_input");
  const input = isRecord(payload.tool_input) ? payload.tool_input : {};
  return { action: actionOf({ tool: need("tool_name") ?? "", input, ...end }, cwd), toolUseId: need("tool_use_id") };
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

function ending(payload: Payload, need: Need): EventDetails["Stop"] {
  if (typeof payload.stop_hook_active !== "boolean") need("stop_hook_active");
  return {
    wasSentBack: typeof payload.stop_hook_active === "boolean" ? payload.stop_hook_active : undefined,
    lastMessage: asShape(text, payload.last_assistant_message),
    backgroundTasks: runningTasks(payload.background_tasks),
  };
}

const DETAILS: { [N in EventName]: (payload: Payload, need: Need, cwd: string) => EventDetails[N] } = {
  SessionStart: (_, need) => ({ source: need("source") ?? "startup" }),
  UserPromptSubmit: (_, need) => readPrompt(need("prompt") ?? ""),
  PreToolUse: toolCall,
  PreSkillShellCommand: toolCall,
  PostToolUse: (payload, need, cwd) =>
    toolCall(payload, need, cwd, { response: isRecord(payload.tool_response) ? payload.tool_response : {} }),
  PostToolUseFailure: (payload, need, cwd) => toolCall(payload, need, cwd, { error: need("error") ?? "" }),
  PostModelSwitch: (_, need) => ({ toModel: need("to_model") ?? "" }),
  ConfigChange: ({ source }, _, cwd) => ({
    // The client reloads all its files together, so the one that changed need not be the one at fault.
    fileThatStopsHooks: async () =>
      source === "skills" ? undefined : (await import("./settings-layers.ts")).fileThatStopsHooks(cwd),
  }),
  SubagentStart: () => ({}),
  SubagentStop: ending,
  Stop: ending,
  PreCompact: (payload) => ({ trigger: asShape(text, payload.trigger) ?? "auto" }),
  SessionEnd: (payload) => ({ reason: asShape(text, payload.reason) ?? "other" }),
};

/** A terminal asks in every mode, and a headless run in none. Older clients do not tell, so there the mode is the guess. */
function isAttended({ permission_mode: mode }: Payload): boolean {
  const attended = process.env.CLAUDE_CODE_SESSION_ATTENDED;
  return attended ? attended === "1" : mode !== "bypassPermissions";
}

export function readPayload(source: string, client: Client): HookEvent | undefined {
  const payload = parseJson(source.startsWith("\uFEFF") ? source.slice(1) : source);
  if (!isRecord(payload)) return undefined;
  const name = payload.hook_event_name;
  if (typeof name !== "string" || !Object.hasOwn(DETAILS, name)) return undefined;
  const missing: string[] = [];
  const need: Need = (field) => {
    if (typeof payload[field] !== "string") missing.push(field);
    return asShape(text, payload[field]);
  };
  const given = need("cwd");
  const cwd = given && isAbsolutePath(given) ? given : process.cwd();
  return {
    name,
    client,
    sessionId: need("session_id") || "unknown",
    cwd,
    transcriptPath: asShape(text, payload.transcript_path),
    promptId: asShape(text, payload.prompt_id),
    // A skill's inline command has no permission prompt to fall back on.
    canAsk: name === "PreToolUse" && isAttended(payload),
    isPlanning: payload.permission_mode === "plan",
    model: asShape(text, payload.model),
    agentId: asShape(text, payload.agent_id),
    agentType: asShape(text, payload.agent_type),
    plugin: process.env.CLAUDE_PLUGIN_ROOT || undefined,
    missing,
    ...(DETAILS[name as EventName](payload, need, cwd) as object),
  } as HookEvent;
}

/** What a `statusLine` command is given. Any other input stands for no session, in the current folder. */
export function readStatusPayload(source: string): { sessionId: string; cwd: string } {
  const payload = parseJson(source);
  const { session_id: id, cwd } = isRecord(payload) ? payload : {};
  return { sessionId: asShape(text, id) || "unknown", cwd: asShape(text, cwd) || process.cwd() };
}
