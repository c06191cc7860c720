import { isAbsolutePath } from "../../system/paths.ts";
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import type { BackgroundTask, EventDetails, EventName, HookEvent, ToolCall } from "../event.ts";

type Payload = Readonly<Record<string, unknown>>;
/** Reads a text field that we rely on, and notes when it is absent. */
type Need = (field: string) => string | undefined;

function toolCall(payload: Payload, need: Need): ToolCall {
  if (!isRecord(payload.tool_input)) need("tool_input");
  const input = isRecord(payload.tool_input) ? payload.tool_input : {};
  return { toolName: need("tool_name") ?? "", toolUseId: need("tool_use_id"), input };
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
    stopHookActive: payload.stop_hook_active === true,
    lastMessage: asShape(text, payload.last_assistant_message),
    backgroundTasks: runningTasks(payload.background_tasks),
  };
}

const DETAILS: { [N in EventName]: (payload: Payload, need: Need) => EventDetails[N] } = {
  SessionStart: (_, need) => ({ source: need("source") ?? "startup" }),
  UserPromptSubmit: (_, need) => ({ prompt: need("prompt") ?? "" }),
  PreToolUse: toolCall,
  PreSkillShellCommand: toolCall,
  PostToolUse: (payload, need) => ({
    ...toolCall(payload, need),
    response: isRecord(payload.tool_response) ? payload.tool_response : {},
  }),
  PostToolUseFailure: (payload, need) => ({ ...toolCall(payload, need), error: need("error") ?? "" }),
  PostModelSwitch: (_, need) => ({ toModel: need("to_model") ?? "" }),
  SubagentStart: () => ({}),
  SubagentStop: ending,
  Stop: ending,
  PreCompact: (payload) => ({ trigger: asShape(text, payload.trigger) ?? "auto" }),
  SessionEnd: (payload) => ({ reason: asShape(text, payload.reason) ?? "other" }),
};

/** Undefined for input that is not a payload of an event that we know. */
export function readPayload(source: string): HookEvent | undefined {
  const payload = parseJson(source.startsWith("\uFEFF") ? source.slice(1) : source);
  if (!isRecord(payload)) return undefined;
  const name = payload.hook_event_name;
  if (typeof name !== "string" || !Object.hasOwn(DETAILS, name)) return undefined;
  const missing: string[] = [];
  const need: Need = (field) => {
    if (typeof payload[field] !== "string") missing.push(field);
    return asShape(text, payload[field]);
  };
  const cwd = need("cwd");
  return {
    name,
    sessionId: need("session_id") || "unknown",
    cwd: cwd && isAbsolutePath(cwd) ? cwd : process.cwd(),
    transcriptPath: asShape(text, payload.transcript_path),
    promptId: asShape(text, payload.prompt_id),
    permissionMode: asShape(text, payload.permission_mode),
    model: asShape(text, payload.model),
    agentId: asShape(text, payload.agent_id),
    agentType: asShape(text, payload.agent_type),
    missing,
    ...(DETAILS[name as EventName](payload, need) as object),
  } as HookEvent;
}
