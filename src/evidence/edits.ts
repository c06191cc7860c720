import type { HookEvent } from "../claude/events.ts";
import { editedPath } from "../claude/tools.ts";
import { defineStream } from "../project/journal.ts";
import type { RuleContext } from "../project/rule.ts";
import { realPath } from "../system/paths.ts";
import { flag, object, optional, text } from "../system/shape.ts";

/** In a session's journal: every write by an edit tool. The path is absolute, with symlinks resolved. */
export const edits = defineStream("edits", object({ path: text, created: flag, agent: optional(text) }));

export function recordEdit(event: HookEvent, { journal }: RuleContext): boolean {
  const path = event.name === "PostToolUse" && editedPath(event);
  if (!path) return false;
  journal.append(edits, { path: realPath(path), created: event.response.type === "create", agent: event.agentId });
  return true;
}
