import { absolutePath } from "../../system/paths.ts";
import { asShape, isRecord, text } from "../../system/shape.ts";
import type { Action, ActionKind, EditedFile, ProposedText } from "../action.ts";
import type { EventName } from "../event.ts";
import { readShellResult } from "./shell-result.ts";

export type Fields = Readonly<Record<string, unknown>>;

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

function withPlainLineEnds(value: unknown): string {
  return (asShape(text, value) ?? "").replaceAll("\r\n", "\n");
}

function withChange({ before, after, isGuess }: ProposedText, change: Fields): ProposedText {
  const old = withPlainLineEnds(change.old_string);
  const added = withPlainLineEnds(change.new_string ?? change.new_source);
  if (old === "" && after === "") return { before, after: added, isGuess };
  // The client matches more loosely than this.
  if (old === "" || !after.includes(old)) return { before: before + old, after: after + added, isGuess: true };
  return {
    before,
    after: change.replace_all ? after.replaceAll(old, () => added) : after.replace(old, () => added),
    isGuess,
  };
}

function editedFiles({ tool, input, response }: RawCall, cwd: string): EditedFile[] {
  const path = asShape(text, input.file_path ?? input.notebook_path);
  if (!path) return [];
  const proposed = (currentText: string): ProposedText => {
    const before = withPlainLineEnds(currentText);
    if (tool === "Write") return { before, after: withPlainLineEnds(input.content), isGuess: false };
    const changes = Array.isArray(input.edits) ? input.edits.filter(isRecord) : [input];
    return changes.reduce(withChange, { before, after: before, isGuess: false });
  };
  const earlierText = asShape(text, response?.originalFile);
  return [{ path: absolutePath(path, cwd), isNew: response?.type === "create", earlierText, proposed }];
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
