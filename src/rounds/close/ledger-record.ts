import { fablePath } from "../../project/fable-files.ts";
import type { RuleContext } from "../../project/rule.ts";
import { defineStream, type Entry, type Journal } from "../../project/state/journal.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { MINUTE } from "../../system/clock.ts";
import { safeFileName } from "../../system/file-names.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { LEDGER_FILE } from "../activation.ts";
import { ledgerOrFault } from "../ledger/file.ts";
import type { Card, Ledger } from "../ledger/ledger.ts";
import { parseLedger } from "../ledger/parse.ts";

/** In a session's journal: it wrote to the ledger at this path. */
const ledgerTouches = defineStream("ledger-touches", object({ path: text }));

export function touchedAfter(journal: Journal, time: number): boolean {
  return (journal.last(ledgerTouches)?.at ?? 0) > time;
}

/** A session that was killed says no goodbye, so silence has to count as one. */
const LONGEST_SILENCE = 30 * MINUTE;

/** This session has not touched the ledger, and a live one has. */
export function isAnotherSessionsRound(sessionId: string, { project, journal }: RuleContext): boolean {
  const path = fablePath(project, LEDGER_FILE);
  const touched = (by: Journal): boolean => by.last(ledgerTouches, (touch) => touch.path === path) !== undefined;
  if (touched(journal)) return false;
  return sessionsSince(Date.now() - LONGEST_SILENCE).some(
    (other) => other.id !== safeFileName(sessionId) && other.lastEvent !== "SessionEnd" && touched(other.journal),
  );
}

const seenCardShape = object({
  id: text,
  labelled: flag,
  text,
  state: oneOf("open", "done", "deferred"),
  acceptance: optional(text),
  /** Its tick needs no receipt from this session: it is older, or has shown one. */
  settled: flag,
});

/** In a session's journal: the ledger as it stood, recorded only after a change or a write. */
const seenLedgers = defineStream(
  "ledger",
  object({
    path: text,
    /** When fable first saw this session. */
    since: number,
    paused: flag,
    light: flag,
    cards: listOf(seenCardShape),
  }),
);

type StoredLedger = Entry<Infer<typeof seenLedgers.shape>>;
export type SeenCard = Infer<typeof seenCardShape>;
export type SeenLedger = Omit<StoredLedger, "path" | "since" | "at">;

export function seenCard({ id, labelled, text, state, acceptance }: Card, settled: boolean): SeenCard {
  return {
    id,
    labelled,
    text,
    state,
    acceptance: acceptance && redactSecrets(acceptance),
    settled: settled && state === "done",
  };
}

export function seenLedger(ledger: Ledger, isSettled: (card: Card) => boolean): SeenLedger {
  const cards = ledger.cards.map((card) => seenCard(card, isSettled(card)));
  return { paused: ledger.paused !== undefined, light: ledger.mode === "light", cards };
}

/** Undefined when fable met the session midway. */
export function lastSeenLedger({ project, journal }: RuleContext): StoredLedger | undefined {
  return journal.last(seenLedgers, ({ path }) => path === fablePath(project, LEDGER_FILE));
}

/** A session met midway may have run an acceptance command before it first touched the ledger. */
function sessionStart(journal: Journal): number {
  return journal.since(hookCalls, 0)[0]?.at ?? Date.now();
}

export function recordLedger({ project, journal }: RuleContext, now: SeenLedger, last: StoredLedger | undefined): void {
  const record = { paused: now.paused, light: now.light, cards: now.cards };
  const same = last && Bun.deepEquals(record, { paused: last.paused, light: last.light, cards: last.cards });
  if (same && !touchedAfter(journal, last.at)) return;
  journal.append(seenLedgers, {
    path: fablePath(project, LEDGER_FILE),
    since: last?.since ?? sessionStart(journal),
    ...record,
  });
}

type Identity = Pick<SeenCard, "id" | "labelled" | "text" | "acceptance">;

/** From the surest sign that two cards are one to the weakest. A label alone may have been given to another card. */
const IDENTITIES: readonly ((card: Identity) => string | undefined)[] = [
  ({ id, text }) => `${id} ${text}`,
  ({ text }) => text,
  ({ id, acceptance }) => acceptance && `${id} ${acceptance}`,
  ({ id, labelled }) => (labelled ? id : undefined),
  ({ acceptance }) => acceptance,
];

/** What each card was before, through renumbering, reordering and rewording. A new card has no entry. */
export function earlierCards(cards: readonly Card[], before: readonly SeenCard[]): Map<Card, SeenCard> {
  const earlier = new Map<Card, SeenCard>();
  const unmatched = new Set(before);
  for (const identity of IDENTITIES) {
    const candidates = Map.groupBy([...unmatched].reverse(), identity);
    candidates.delete(undefined);
    for (const card of cards) {
      const match = earlier.has(card) ? undefined : candidates.get(identity(card))?.pop();
      if (!match) continue;
      earlier.set(card, match);
      unmatched.delete(match);
    }
  }
  return earlier;
}

/** Between turns the ledger is the user's to change, so what it holds now is where the next report starts from. */
export function watchFromHere(context: RuleContext): void {
  const before = lastSeenLedger(context);
  // An interrupted turn has no Stop, and its changes are still to be reported.
  if (before && touchedAfter(context.journal, before.at)) return;
  const ledger = ledgerOrFault(context.project);
  if (typeof ledger === "string") return;
  const earlier = earlierCards(ledger.cards, before?.cards ?? []);
  // A card that arrives ticked, as with a pull, was not ticked in this session.
  recordLedger(
    context,
    seenLedger(ledger, (card) => earlier.get(card)?.settled ?? true),
    before,
  );
}

/**
 * After the agent has written to the ledger. New cards are noted now, or one added and deleted in a turn would go unseen.
 * In a session met midway, the text that an edit tool replaced is the earliest ledger to be had.
 */
export function recordTouch(context: RuleContext, replaced: string | undefined): void {
  const ledger = ledgerOrFault(context.project);
  if (typeof ledger !== "string" && !lastSeenLedger(context)) {
    const earliest = replaced === undefined ? ledger : parseLedger(replaced);
    recordLedger(
      context,
      seenLedger(earliest, () => true),
      undefined,
    );
  }
  const before = lastSeenLedger(context);
  if (before && typeof ledger !== "string") {
    const earlier = earlierCards(ledger.cards, before.cards);
    const added = ledger.cards.filter((card) => card.state === "open" && !earlier.has(card));
    recordLedger(
      context,
      { ...before, cards: [...before.cards, ...added.map((card) => seenCard(card, false))] },
      before,
    );
  }
  context.journal.append(ledgerTouches, { path: fablePath(context.project, LEDGER_FILE) });
}
