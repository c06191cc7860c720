import { fablePath } from "../../project/fable-files.ts";
import type { RuleContext } from "../../project/rule.ts";
import { defineStream, type Entry, type Journal } from "../../project/state/journal.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../../system/shape.ts";
import { LEDGER_FILE } from "../activation.ts";
import type { Card, Ledger } from "../ledger/ledger.ts";
import { touchedAfter } from "./ownership.ts";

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
const sightings = defineStream(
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

type StoredSighting = Entry<Infer<typeof sightings.shape>>;
export type SeenCard = Infer<typeof seenCardShape>;
export type Sighting = Omit<StoredSighting, "path" | "since" | "at">;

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

export function sightingOf(ledger: Ledger, isSettled: (card: Card) => boolean): Sighting {
  const cards = ledger.cards.map((card) => seenCard(card, isSettled(card)));
  return { paused: ledger.paused !== undefined, light: ledger.mode === "light", cards };
}

/** Undefined when fable met the session midway. */
export function lastSighting({ project, journal }: RuleContext): StoredSighting | undefined {
  return journal.last(sightings, ({ path }) => path === fablePath(project, LEDGER_FILE));
}

/** A session met midway may have run an acceptance command before it first touched the ledger. */
function sessionStart(journal: Journal): number {
  return journal.since(hookCalls, 0)[0]?.at ?? Date.now();
}

export function recordSighting(
  { project, journal }: RuleContext,
  now: Sighting,
  last: StoredSighting | undefined,
): void {
  const record = { paused: now.paused, light: now.light, cards: now.cards };
  const same = last && Bun.deepEquals(record, { paused: last.paused, light: last.light, cards: last.cards });
  if (same && !touchedAfter(journal, last.at)) return;
  journal.append(sightings, {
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
export function earlierSelves(cards: readonly Card[], before: readonly SeenCard[]): Map<Card, SeenCard> {
  const selves = new Map<Card, SeenCard>();
  const unmatched = new Set(before);
  for (const identity of IDENTITIES) {
    const candidates = Map.groupBy([...unmatched].reverse(), identity);
    candidates.delete(undefined);
    for (const card of cards) {
      const self = selves.has(card) ? undefined : candidates.get(identity(card))?.pop();
      if (!self) continue;
      selves.set(card, self);
      unmatched.delete(self);
    }
  }
  return selves;
}
