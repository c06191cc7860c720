import { fablePath } from "../../project/fable-files.ts";
import type { RuleContext } from "../../project/rule.ts";
import { LEDGER_FILE } from "../activation.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import { parseLedger } from "../ledger/parse.ts";
import { ledgerTouches, touchedAfter } from "./ownership.ts";
import { earlierSelves, lastSighting, recordSighting, seenCard, sightingOf } from "./sightings.ts";

/** Between turns the ledger is the user's to change, so what it holds now is where the next report starts from. */
export function watchFromHere(context: RuleContext): void {
  const before = lastSighting(context);
  // An interrupted turn has no Stop, and its changes are still to be reported.
  if (before && touchedAfter(context.journal, before.at)) return;
  const ledger = ledgerOrFault(context.project);
  if (typeof ledger === "string") return;
  const selves = earlierSelves(ledger.cards, before?.cards ?? []);
  // A card that arrives ticked, as with a pull, was not ticked in this session.
  recordSighting(
    context,
    sightingOf(ledger, (card) => selves.get(card)?.settled ?? true),
    before,
  );
}

/**
 * After the agent has written to the ledger. New cards are noted now, or one added and deleted in a turn would go unseen.
 * In a session met midway, the text that an edit tool replaced is the earliest ledger to be had.
 */
export function recordTouch(context: RuleContext, replaced: string | undefined): void {
  const ledger = ledgerOrFault(context.project);
  if (typeof ledger !== "string" && !lastSighting(context)) {
    const earliest = replaced === undefined ? ledger : parseLedger(replaced);
    recordSighting(
      context,
      sightingOf(earliest, () => true),
      undefined,
    );
  }
  const before = lastSighting(context);
  if (before && typeof ledger !== "string") {
    const selves = earlierSelves(ledger.cards, before.cards);
    const added = ledger.cards.filter((card) => card.state === "open" && !selves.has(card));
    recordSighting(
      context,
      { ...before, cards: [...before.cards, ...added.map((card) => seenCard(card, false))] },
      before,
    );
  }
  context.journal.append(ledgerTouches, { path: fablePath(context.project, LEDGER_FILE) });
}
