import type { CheckKind } from "./check.ts";

export const OUTCOMES = ["passed", "failed", "empty", "unknown"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/**
 * Of a failure. `start`: the code was never tried, as the command or its folder was wrong. `crash`: the program threw,
 * rather than chose to exit.
 * Of an unknown outcome. `unfinished`: interrupted, or still running. `skipped`: nothing shows that it ran.
 * `unconfirmed`: a filter looked for its report of success, and found none. With no cause it ran, and cannot be read.
 */
export const CAUSES = ["start", "timeout", "crash", "unfinished", "skipped", "unconfirmed"] as const;

export interface Judgement {
  readonly outcome: Outcome;
  /** The line of output that tells most, or what is known without one. */
  readonly line: string;
  /** Set where the output shows that the command was another kind of check than its name says. */
  readonly kind?: CheckKind;
  readonly cause?: (typeof CAUSES)[number];
  readonly failingTests?: readonly string[];
  readonly files?: readonly string[];
  readonly passedTests?: number;
  readonly failedTests?: number;
}

export interface Ending {
  readonly ending: "exited" | "timeout" | "interrupted" | "background";
  readonly exitCode: number | undefined;
  readonly output: string;
}

export function unknown(line: string, cause?: Judgement["cause"]): Judgement {
  return { outcome: "unknown", line, cause };
}

export function neverStarted(line: string): Judgement {
  return { outcome: "failed", line, cause: "start" };
}

export const UNREADABLE = unknown("its exit status was hidden, and its output shows no result");
/** It never ran, so it leaves no receipt. */
export const PRECEDED = unknown("a command before it failed", "skipped");
