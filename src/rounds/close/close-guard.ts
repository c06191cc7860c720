import type { HookEvent } from "../../clients/event.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { block, notify, type Verdict } from "../../project/verdict.ts";
import { currentTurn } from "../../snapshots/turns.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { isUnattended } from "../activation.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import {
  type Card,
  cappedList,
  cardTitle,
  isUnexplained,
  LEDGER_PATH,
  type Ledger,
  openCards,
} from "../ledger/ledger.ts";
import {
  earlierCards,
  isAnotherSessionsRound,
  lastSeenLedger,
  recordLedger,
  type SeenCard,
  type SeenLedger,
  seenCard,
  seenLedger,
  touchedAfter,
} from "./ledger-record.ts";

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
function changesToReport(ledger: Ledger, before: SeenLedger, earlier: ReadonlyMap<Card, SeenCard>): string[] {
  const kept = new Set(earlier.values());
  const deleted = before.cards.filter((card) => card.state === "open" && !kept.has(card));
  return [
    ...(ledger.paused !== undefined && !before.paused ? [`the round was paused: ${oneLine(ledger.paused, 100)}`] : []),
    ...(ledger.mode === "light" && !before.light ? ["MODE: light was set, so open cards no longer hold the turn"] : []),
    ...deleted.map((card) => `deleted while open: ${cardTitle(card)}`),
    ...ledger.cards.flatMap((card) => cardChanges(card, earlier.get(card))),
  ];
}

function finding<T>(
  part: string,
  items: readonly T[],
  fact: string,
  show: (item: T) => string,
  nextStep = "",
): Verdict[] {
  return items.length > 0 ? [block([`${fact}:`, cappedList(items, show), nextStep].join("\n").trimEnd(), part)] : [];
}

/** A session that has left the ledger alone, changed no code and claims nothing has only answered a question. */
async function isOnlyTalk(event: HookEvent<"Stop">, context: RuleContext): Promise<boolean> {
  if (!currentTurn(context.journal) || touchedAfter(context.journal, 0)) return false;
  if ((await import("../../gate/message/read-message.ts")).claimsSuccess(event.lastMessage ?? "")) return false;
  const { workspaces } = (await import("../../gate/changed-code.ts")).workDone(event, context);
  return workspaces.every(({ changed }) => changed.length === 0);
}

function holds(ledger: Ledger, unproven: readonly Card[]): Verdict[] {
  // An unattended session has one job, and the run that started it sees to the other cards.
  const open = ledger.mode === "light" || isUnattended() ? [] : openCards(ledger);
  const unexplained = ledger.cards.filter(isUnexplained);
  return [
    ...finding(
      "open-cards",
      open,
      `${counted(open.length, "card is", "cards are")} still open in ${LEDGER_PATH}`,
      (card) => cardTitle(card),
      'Finish each and run `fable card done N`. If one cannot be done now, run `fable card defer N "REASON"` and tell the user.',
    ),
    ...finding(
      "card-evidence",
      unexplained,
      `${counted(unexplained.length, "card is", "cards are")} closed with nothing to show for it`,
      (card) =>
        `${cardTitle(card)} (${card.state === "done" ? "ticked without evidence" : "deferred without a reason"})`,
      'Run `fable card done N`, with `--evidence "WHAT YOU SAW"` if it has no command, or `fable card defer N "REASON"`.',
    ),
    ...finding(
      "card-receipt",
      unproven.filter((card) => !isUnexplained(card)),
      "Ticked in this session, but the acceptance command has no passing receipt",
      (card) => `${cardTitle(card)} (\`${oneLine(card.acceptance ?? "", 100)}\`)`,
      "Run `fable card done N`, which runs the command. If it fails, fix the work or untick the card.",
    ),
    ...finding(
      "ledger-syntax",
      ledger.unreadable,
      `${LEDGER_PATH} may hold cards that are not counted`,
      ({ line, message }) => `line ${line}: ${message}`,
    ),
  ];
}

/** Settings can set the variable too, also a cloned project's, so it never works unseen. */
function unattendedNotice(ledger: Ledger, { journal }: RuleContext): Verdict[] {
  const open = ledger.mode === "light" ? 0 : openCards(ledger).length;
  if (open === 0 || !isUnattended() || !journal.firstTime("unattended")) return [];
  const fact = `${counted(open, "card is", "cards are")} still open, and FABLE_UNATTENDED=1 keeps that from holding this session.`;
  return [notify(`${fact} If fable did not start it, look for the variable in the client's settings.`, "open-cards")];
}

async function withoutReceipt(ticks: readonly Card[], since: number, { project }: RuleContext): Promise<Set<Card>> {
  const unproven = new Set<Card>();
  for (const [command, cards] of Map.groupBy(ticks, ({ acceptance }) => acceptance)) {
    if (command === undefined) continue;
    const { hasPassedSince } = await import("../../checks/receipts/states.ts");
    if (!(await hasPassedSince(project, command, since))) for (const card of cards) unproven.add(card);
  }
  return unproven;
}

export default {
  async Stop(event, context) {
    const ledger = ledgerOrFault(context.project);
    if (typeof ledger === "string")
      return context.journal.firstTime(ledger) ? notify(ledger, "ledger-syntax") : undefined;
    const before = lastSeenLedger(context);
    const earlier = earlierCards(ledger.cards, before?.cards ?? []);
    const newTicks = ledger.cards.filter((card) => card.state === "done" && !earlier.get(card)?.settled);
    const unproven = before ? await withoutReceipt(newTicks, before.since, context) : new Set<Card>();
    recordLedger(
      context,
      seenLedger(ledger, (card) => !unproven.has(card)),
      before,
    );

    const changes = before ? changesToReport(ledger, before, earlier) : [];
    const verdicts =
      ledger.paused === undefined ? [...holds(ledger, [...unproven]), ...unattendedNotice(ledger, context)] : [];
    if (changes.length > 0)
      verdicts.push(
        notify(`Changed in the ledger during this turn:\n${cappedList(changes, String, 12)}`, "ledger-changes"),
      );
    if (verdicts.length === 0 || isAnotherSessionsRound(event.sessionId, context)) return undefined;
    const isLedgerAsFound = changes.length + unproven.size === 0;
    return isLedgerAsFound && (await isOnlyTalk(event, context)) ? undefined : verdicts;
  },
} satisfies Handlers;
