import { basename } from "node:path";
import type { HookEvent } from "../../clients/event.ts";
import { isClientMemory } from "../../clients/files.ts";
import type { Project } from "../../project/project.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import { mayNameMemory } from "../quick.ts";

function isSpelledAsMemory(path: string, project: Project): boolean {
  if (!mayNameMemory(path)) return false;
  if (basename(path).toLowerCase() === "memory.md") return true;
  // A worktree may itself lie below a `.fable/`, and its files are source.
  const inProject = isWithin(path, project.root) ? portableRelative(project.root, path) : path;
  return /(^|[/\\])\.fable[/\\]/i.test(inProject) || isClientMemory(path, inProject);
}

export function isMemoryFile(path: string, project: Project): boolean {
  const real = realPath(path);
  return isSpelledAsMemory(path, project) || (real !== path && isSpelledAsMemory(real, project));
}

/** Asked on every call, so a command is only glanced at here. */
export function mayWriteMemory(event: HookEvent<"PreToolUse">, project: Project): boolean {
  const { action } = event;
  if (action.kind === "edit") return action.files.some(({ path }) => isMemoryFile(path, project));
  return action.kind === "shell" && mayNameMemory(`${action.text} ${event.cwd.slice(project.root.length)}`);
}
