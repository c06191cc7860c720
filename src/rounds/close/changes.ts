import { oneLine } from "../../system/wording.ts";
import type { Card, Ledger } from "../ledger/ledger.ts";
import { cardTitle } from "../ledger/wording.ts";
import { type SeenCard, type Sighting, seenCard } from "./sightings.ts";

function cardChanges(card: Card, before: SeenCard | undefined): string[] {
  const changes: string[] = [];
  const { acceptance } = seenCard(card, false);
  if (before?.acceptance && before.acceptance !== acceptance) {
    const now = acceptance
      ? `changed from \`${oneLine(before.acceptance, 80)}\` to \`${oneLine(acceptance, 80)}\``
      : `\`${oneLine(before.acceptance, 80)}\` removed`;
    changes.push(`acceptance ${now}: ${cardTitle(card)}`);
  }
  if (card.state === "deferred" && before?.state !== "deferred") {
    changes.push(`deferred: ${cardTitle(card)} (${oneLine(card.reason ?? "no reason given", 100)})`);
  }
  return changes;
}

/** The ways of getting a round closed that do not do its work. Each can be right, so the user is only told. */
export function changesToReport(ledger: Ledger, before: Sighting, selves: ReadonlyMap<Card, SeenCard>): string[] {
  const kept = new Set(selves.values());
  const deleted = before.cards.filter((card) => card.state === "open" && !kept.has(card));
  return [
    ...(ledger.paused !== undefined && !before.paused ? [`the round was paused: ${oneLine(ledger.paused, 100)}`] : []),
    ...(ledger.mode === "light" && !before.light ? ["MODE: light was set, so open cards no longer hold the turn"] : []),
    ...deleted.map((card) => `deleted while open: ${cardTitle(card)}`),
    ...ledger.cards.flatMap((card) => cardChanges(card, selves.get(card))),
  ];
}
