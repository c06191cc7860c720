import type { Receipt } from "../checks/receipts/receipt.ts";
import { type CheckRequest, type CheckRun, runCheck } from "../checks/receipts/run-check.ts";
import type { Project } from "../project/project.ts";
import { localTime } from "../system/clock.ts";
import { Failure } from "../system/errors.ts";
import { oneLine } from "../system/wording.ts";
import { asPlainText, withCardClosed } from "./ledger/edits.ts";
import { editLedger, readLedger } from "./ledger/file.ts";
import type { Card, LineFinding } from "./ledger/ledger.ts";
import { findCard } from "./ledger/ledger.ts";
import { codeSpan } from "./markdown.ts";

type Request = Omit<CheckRequest, "name" | "cwd" | "env">;

function runAcceptance({ id }: Card, command: string, request: Request): Promise<CheckRun> {
  return runCheck(command, { ...request, env: { FABLE_CARD_ID: id } });
}

function evidenceOf(command: string, { line, tree }: Receipt, note: string | undefined): string {
  const result = asPlainText([oneLine(line, 120), note].filter(Boolean).join("; "));
  const snapshot = tree ? `snapshot ${tree.slice(0, 12)}` : "no snapshot";
  return `${codeSpan(command)} passed (${result || "exit 0"}), ${snapshot}, ${localTime(Date.now())}`;
}

/** The ledger is not locked while a command runs, so the card is looked up again. */
function tick(project: Project, card: Card, evidence: string): void {
  editLedger(project, (source, ledger) => {
    const now = findCard(ledger, card.id);
    if (now.text === card.text && now.acceptance === card.acceptance)
      return withCardClosed(source, now, "evidence", evidence);
    throw new Failure(`Card ${card.id} was changed in the meantime, so it is not ticked. Look at it and try again.`);
  });
}

/** Ticks a card if its acceptance command passes. For a card without one, `note` is all the evidence. */
export async function closeCard(card: Card, note: string | undefined, request: Request): Promise<void> {
  if (!card.acceptance) return tick(request.project, card, asPlainText(note ?? ""));
  const { receipt } = await runAcceptance(card, card.acceptance, request);
  if (receipt.outcome === "passed") return tick(request.project, card, evidenceOf(card.acceptance, receipt, note));
  const why = receipt.outcome === "empty" ? "ran no tests" : receipt.outcome === "failed" ? "failed" : "gave no result";
  const standing = card.state === "done" ? "no longer deserves its tick" : `stays ${card.state}`;
  throw new Failure(`Card ${card.id} ${standing}: its acceptance command ${why}.`);
}

export interface CardCheck {
  readonly card: Card;
  /** Undefined for a card that has no acceptance command. */
  readonly run: CheckRun | undefined;
}

/** Runs the acceptance of every ticked card again, each distinct command once. It changes nothing in the ledger. */
export async function checkCards(
  request: Request,
): Promise<{ checks: CardCheck[]; unreadable: readonly LineFinding[] }> {
  const { cards, unreadable } = readLedger(request.project);
  const runs = new Map<string, CheckRun>();
  const checks: CardCheck[] = [];
  for (const card of cards.filter(({ state }) => state === "done")) {
    const command = card.acceptance;
    const run = command ? (runs.get(command) ?? (await runAcceptance(card, command, request))) : undefined;
    if (command && run) runs.set(command, run);
    checks.push({ card, run });
    if (run?.interrupted) break;
  }
  return { checks, unreadable };
}
