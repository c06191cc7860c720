import type { Project } from "../../project/project.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import { currentCard } from "../../rounds/ledger/ledger.ts";

/** The card to show beside a heartbeat. `FABLE_CARD_ID` is set when a session starts, so its card may be closed by now. */
export function cardInProgress(project: Project): string | undefined {
  const named = process.env.FABLE_CARD_ID || undefined;
  try {
    const ledger = readLedger(project);
    const isClosed = ledger.cards.some(({ id, state }) => id === named && state !== "open");
    return named && !isClosed ? named : (currentCard(ledger)?.id ?? named);
  } catch {
    // An unreadable ledger must not cost the beat.
    return named;
  }
}
