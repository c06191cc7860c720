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
  /** Undefined where absent or hollow, like `reason`. */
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
export function isHollow({ state, evidence, reason }: Card): boolean {
  return (state === "done" && evidence === undefined) || (state === "deferred" && reason === undefined);
}

export type LedgerState = "starting" | "active" | "idle" | "paused";

export function ledgerState(ledger: Ledger): LedgerState {
  if (ledger.paused !== undefined) return "paused";
  if (ledger.unreadable.length > 0 || ledger.cards.some((card) => card.state === "open" || isHollow(card))) {
    return "active";
  }
  return ledger.cards.length === 0 ? "starting" : "idle";
}
