import type { HookEvent } from "../clients/event.ts";
import type { Config } from "../project/config/config.ts";
import { defineStream, type Journal } from "../project/state/journal.ts";
import { object, text } from "../system/shape.ts";
import type { Ledger } from "./ledger/ledger.ts";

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

type Tier = NonNullable<Ledger["tier"]>;
export type Routing = NonNullable<Ledger["routing"]>;

/** Undefined when neither config nor the ledger names one. */
export function chosenTier(ledger: Ledger, { rounds }: Config): Tier | undefined {
  return rounds.tier === "auto" ? ledger.tier : rounds.tier;
}

export function tierOf(ledger: Ledger, config: Config, model: string | undefined): Tier {
  return chosenTier(ledger, config) ?? (model?.toLowerCase().includes("fable") ? "throughput" : "conservative");
}

export function routingOf(ledger: Ledger, { rounds }: Config): Routing {
  return rounds.routing === "auto" ? (ledger.routing ?? "balanced") : rounds.routing;
}
