import { asShape, isRecord, text } from "../../system/shape.ts";
import type { Action, ActionKind, EditedFile } from "../action.ts";
import { editedFile, replacing, writing } from "../edits.ts";
import type { EventName } from "../event.ts";
import type { Fields } from "../payload.ts";
import { readShellResult } from "./shell-result.ts";

/** A tool call as the payload has it. After the call it has either a `response` or an `error`. */
export interface RawCall {
  readonly tool: string;
  readonly input: Fields;
  readonly response?: Fields;
  readonly error?: string;
}

const TOOLS = {
  shell: ["Bash", "PowerShell", "Monitor"],
  edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  agent: ["Agent", "Task", "Workflow"],
  message: ["CronCreate", "ScheduleWakeup", "SendMessage"],
};
/** These return at once, and tell nothing of how their work ended. */
const WITHOUT_RESULT = ["Monitor", "Workflow"];
const MCP_PREFIX = "mcp__";

/** A list of names matches exactly, but one pattern in it would unanchor them all. So MCP tools get their own entry. */
export function matchersFor(event: EventName, kinds: readonly ActionKind[]): string[] {
  const names = kinds
    .flatMap((kind) => (kind === "other" ? [] : TOOLS[kind]))
    .filter((tool) => event === "PreToolUse" || !WITHOUT_RESULT.includes(tool));
  return [...(names.length > 0 ? [names.join("|")] : []), ...(kinds.includes("other") ? [`${MCP_PREFIX}.*`] : [])];
}

function editedFiles({ tool, input, response }: RawCall, cwd: string): EditedFile[] {
  const changes = (Array.isArray(input.edits) ? input.edits.filter(isRecord) : [input]).map((change) => ({
    old: change.old_string,
    added: change.new_string ?? change.new_source,
    everywhere: change.replace_all,
  }));
  const proposed = tool === "Write" ? writing(input.content) : replacing(changes);
  const known = { isNew: response?.type === "create", earlierText: response?.originalFile };
  return editedFile(input.file_path ?? input.notebook_path, cwd, proposed, known);
}

export function actionOf(call: RawCall, cwd: string): Action {
  const { tool, input, response } = call;
  const hasEnded = response !== undefined || call.error !== undefined;
  const isOf = (kind: keyof typeof TOOLS): boolean =>
    TOOLS[kind].includes(tool) && !(hasEnded && WITHOUT_RESULT.includes(tool));
  if (isOf("shell") && typeof input.command === "string") {
    const dialect = tool === "PowerShell" ? "powershell" : "bash";
    return { kind: "shell", text: input.command, dialect, result: hasEnded ? readShellResult(call) : undefined };
  }
  if (isOf("edit")) return { kind: "edit", files: editedFiles(call, cwd) };
  if (isOf("message")) return { kind: "message", text: JSON.stringify(input) };
  if (isOf("agent")) {
    const agentId = asShape(text, response?.agentId);
    return {
      kind: "agent",
      started: agentId ? { agentId, isRunning: response?.status === "async_launched" } : undefined,
      spawn: async (project) => (await import("./spawn.ts")).readSpawn(call, project),
    };
  }
  const [, server, ...name] = tool.startsWith(MCP_PREFIX) ? tool.split("__") : [];
  return { kind: "other", server, tool: server === undefined ? tool : name.join("__"), arguments: input };
}
