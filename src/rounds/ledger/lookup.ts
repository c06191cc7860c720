import { Failure } from "../../system/errors.ts";
import { listed, oneLine } from "../../system/wording.ts";
import { type Card, type Ledger, openCards } from "./ledger.ts";

/** The card being worked on: the first that is open. */
export function currentCard({ cards }: Ledger): Card | undefined {
  return cards.find(({ state }) => state === "open");
}

/** Throws when no card has this id, or more than one. */
export function findCard(ledger: Ledger, typed: string): Card {
  const id = typed.replace(/^#|[.):]$/g, "").toLowerCase();
  const found = ledger.cards.filter((card) => card.id.toLowerCase() === id);
  if (found.length > 1) {
    const lines = listed(found.map(({ line }) => String(line.number)));
    throw new Failure(`Card ${oneLine(typed)} is ambiguous: lines ${lines} share that id. Give each its own label.`);
  }
  if (found[0]) return found[0];
  const open = openCards(ledger).map((card) => card.id);
  const hint = open.length > 0 ? `Open cards: ${listed(open, 10)}.` : "No card is open.";
  throw new Failure(`The ledger has no card ${oneLine(typed)}. ${hint}`);
}
