import type { Project } from "../../project/project.ts";
import { defineStream, type Entry, projectJournal } from "../../project/state/journal.ts";
import { digest } from "../../system/digest.ts";
import { listOf, object, text } from "../../system/shape.ts";
import { type Ledger, ledgerState } from "../ledger/ledger.ts";

/** In the project's journal: a turn ended with these cards closed and the regression check fresh. */
const closedRounds = defineStream("closed-rounds", object({ cards: text, session: text }));

/** In the project's journal: `regression update` made worse numbers the baseline. */
export const acceptedRegressions = defineStream("accepted-regressions", object({ metrics: listOf(text) }));

function cardsDigest({ cards }: Ledger): string {
  return digest(JSON.stringify(cards.map(({ state, text }) => [state, text])));
}

/** When and where the round that is in the ledger now was closed and checked, if it was. */
export function roundClosure(project: Project, ledger: Ledger): Entry<{ session: string }> | undefined {
  const last = ledgerState(ledger) === "idle" ? projectJournal(project.root).last(closedRounds) : undefined;
  return last?.cards === cardsDigest(ledger) ? last : undefined;
}

export function recordClosure(project: Project, ledger: Ledger, session: string): void {
  if (ledgerState(ledger) === "idle")
    projectJournal(project.root).append(closedRounds, { cards: cardsDigest(ledger), session });
}
