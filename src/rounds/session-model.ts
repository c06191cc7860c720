import type { HookEvent } from "../clients/event.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { object, text } from "../system/shape.ts";

const sessionModels = defineStream("models", object({ model: text }));

export function rememberModel(journal: Journal, model: string | undefined): void {
  if (model && journal.last(sessionModels)?.model !== model) journal.append(sessionModels, { model });
}

/** The main conversation's model. Inside a subagent the payload names the subagent's own, and some payloads name none. */
export async function sessionModel(event: HookEvent, journal: Journal): Promise<string | undefined> {
  const { model, agentId, transcriptPath, client } = event;
  if (model && !agentId) {
    rememberModel(journal, model);
    return model;
  }
  return (
    journal.last(sessionModels)?.model ??
    (transcriptPath && (await client.session()).lastModel(transcriptPath)) ??
    model
  );
}
