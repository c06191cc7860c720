import type { Handlers } from "../project/rule.ts";
import { ledgerOrFault } from "./ledger/file.ts";
import { currentCard } from "./ledger/ledger.ts";

export default {
  async SessionStart({ sessionId, client }, { project }) {
    const ledger = ledgerOrFault(project);
    const card = typeof ledger === "string" ? undefined : currentCard(ledger);
    (await client.session()).exportToShells({ FABLE_SESSION_ID: sessionId, FABLE_CARD_ID: card?.id });
    return undefined;
  },
} satisfies Handlers;
