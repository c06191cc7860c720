import type { Project } from "../../project/project.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import { currentCard } from "../../rounds/ledger/lookup.ts";

/** The id of the ledger's first open card. It only labels a heartbeat, so an unreadable ledger is no error here. */
export function cardInProgress(project: Project): string | undefined {
  try {
    return currentCard(readLedger(project))?.id;
  } catch {
    return undefined;
  }
}
