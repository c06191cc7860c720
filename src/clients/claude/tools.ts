import { absolutePath } from "../../system/paths.ts";
import { asShape, text } from "../../system/shape.ts";
import type { ToolCall } from "../event.ts";

/** Tools whose result comes back in the same call. */
export const SHELL_TOOLS = ["Bash", "PowerShell"] as const;
/** Every tool that runs a command. */
export const COMMAND_TOOLS = [...SHELL_TOOLS, "Monitor"] as const;
export const EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"] as const;
export const SPAWN_TOOLS = ["Agent", "Task", "Workflow"] as const;

export interface ShellCall {
  readonly text: string;
  readonly dialect: "bash" | "powershell";
}

export function shellCall({ toolName, input }: ToolCall): ShellCall | undefined {
  if (!COMMAND_TOOLS.some((tool) => tool === toolName) || typeof input.command !== "string") return undefined;
  return { text: input.command, dialect: toolName === "PowerShell" ? "powershell" : "bash" };
}

/** The absolute path that an edit tool writes. */
export function editedPath({ toolName, input, cwd }: ToolCall & { readonly cwd: string }): string | undefined {
  if (!EDIT_TOOLS.some((tool) => tool === toolName)) return undefined;
  const path = asShape(text, input.file_path ?? input.notebook_path);
  return path ? absolutePath(path, cwd) : undefined;
}
