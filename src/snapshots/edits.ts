import type { HookEvent } from "../clients/event.ts";
import type { Handlers, Place } from "../project/rule.ts";
import { defineStream } from "../project/state/journal.ts";
import { fs } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { flag, object, optional, text } from "../system/shape.ts";

/** In a session's journal: every write by an edit tool. The path is absolute, with symlinks resolved. */
export const edits = defineStream(
  "edits",
  object({ path: text, created: flag, removed: optional(flag), agent: optional(text) }),
);

export function recordEdit({ action, agentId: agent }: HookEvent<"PostToolUse">, { journal }: Place): undefined {
  if (action.kind !== "edit") return;
  for (const { path, isNew } of action.files)
    journal.append(edits, { path: realPath(path), created: isNew, removed: !fs.existsSync(path) || undefined, agent });
}

export default { PostToolUse: recordEdit } satisfies Handlers;
