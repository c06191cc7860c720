import { lastReplyModel } from "../clients/claude/activity.ts";
import type { HookEvent } from "../clients/event.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { object, text } from "../system/shape.ts";

const sessionModels = defineStream("models", object({ model: text }));

export function rememberModel(journal: Journal, model: string | undefined): void {
  if (model && journal.last(sessionModels)?.model !== model) journal.append(sessionModels, { model });
}

/** The main conversation's model. Inside a subagent the payload names the subagent's own, and some payloads name none. */
export function sessionModel({ model, agentId, transcriptPath }: HookEvent, journal: Journal): string | undefined {
  if (model && !agentId) {
    rememberModel(journal, model);
    return model;
  }
  return journal.last(sessionModels)?.model ?? (transcriptPath && lastReplyModel(transcriptPath)) ?? model;
}
