import { Failure } from "../../system/errors.ts";
import { listed, oneLine } from "../../system/wording.ts";
import type { Line } from "../markdown.ts";

export type CardState = "open" | "done" | "deferred";

export interface Card {
  /** The label typed at its start, else its position. Two cards can share one. */
  readonly id: string;
  readonly labelled: boolean;
  readonly state: CardState;
  /** Its title, without the label and the fields. */
  readonly text: string;
  /** The command in backticks after `acceptance:`. */
  readonly acceptance: string | undefined;
  /** Undefined where absent or a placeholder, like `reason`. */
  readonly evidence: string | undefined;
  /** Why it is deferred. */
  readonly reason: string | undefined;
  /** The line with the box. */
  readonly line: Line;
  /** The indented lines that belong to it. */
  readonly continuation: readonly Line[];
}

export interface LineFinding {
  readonly line: number;
  readonly message: string;
}

export const TIERS = ["conservative", "throughput"] as const;
export const ROUTINGS = ["quality", "balanced", "frugal"] as const;
export const MODES = ["light", "full"] as const;

export interface Ledger {
  readonly cards: readonly Card[];
  /** The reason, if the round is paused. */
  readonly paused: string | undefined;
  readonly pauseLines: readonly Line[];
  readonly tier: (typeof TIERS)[number] | undefined;
  readonly routing: (typeof ROUTINGS)[number] | undefined;
  readonly mode: (typeof MODES)[number];
  /** Lines that look like cards and cannot be read as such. */
  readonly unreadable: readonly LineFinding[];
  /** Directives that have no effect as they are written. */
  readonly badDirectives: readonly LineFinding[];
}

export function openCards({ cards }: Ledger): Card[] {
  return cards.filter(({ state }) => state === "open");
}

/** Ticked without evidence, or deferred without a reason. */
export function isUnexplained({ state, evidence, reason }: Card): boolean {
  return (state === "done" && evidence === undefined) || (state === "deferred" && reason === undefined);
}

export type LedgerState = "starting" | "active" | "idle" | "paused";

export function ledgerState(ledger: Ledger): LedgerState {
  if (ledger.paused !== undefined) return "paused";
  if (ledger.unreadable.length > 0 || ledger.cards.some((card) => card.state === "open" || isUnexplained(card))) {
    return "active";
  }
  return ledger.cards.length === 0 ? "starting" : "idle";
}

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

export const LEDGER_PATH = ".fable/LEDGER.md";

/** `3. Date filter` */
export function cardTitle({ id, text }: Pick<Card, "id" | "text">, limit = 80): string {
  return `${id}. ${oneLine(text, limit)}`;
}

/** One indented line per item, cut off so that a ledger of any size makes a short message. */
export function cappedList<T>(items: readonly T[], show: (item: T) => string, most = 8): string {
  const lines = items.slice(0, most).map(show);
  if (items.length > most) lines.push(`and ${items.length - most} more`);
  return lines.map((line) => `  ${line}`).join("\n");
}

/** What keeps a ledger from being idle, besides its open cards. */
export function ledgerProblems({ cards, unreadable }: Ledger): string[] {
  const unexplained = cards.filter(isUnexplained).map(({ id }) => id);
  const lines = unreadable.map(({ line }) => String(line));
  return [
    ...(unexplained.length > 0 ? [`Closed without evidence or a reason: ${listed(unexplained)}`] : []),
    ...(lines.length > 0 ? [`Lines that look like cards but cannot be read: ${listed(lines)}`] : []),
  ];
}
