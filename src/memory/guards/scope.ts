import { basename } from "node:path";
import type { HookEvent } from "../../clients/event.ts";
import { isClientMemory, mentionsInstructions } from "../../clients/files.ts";
import type { Project } from "../../project/project.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";

function isSpelledAsMemory(path: string, project: Project): boolean {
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
  const command = action.kind === "shell" ? action.text : "";
  const namesMemory =
    mentionsInstructions(command) || /memory|\.fable/i.test(`${command} ${event.cwd.slice(project.root.length)}`);
  return namesMemory && />|\b(tee|sed|perl|(set|add)-content|out-file)\b/i.test(command);
}
