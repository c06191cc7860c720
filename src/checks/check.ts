import type { ShellResult } from "../clients/action.ts";

/** `run` is the program itself. `other` is a command that proves nothing about the code. */
export const CHECK_KINDS = ["test", "types", "lint", "build", "run", "other"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

/** What a command checks, however it is spelled. */
export interface Check {
  readonly kind: CheckKind;
  /** The runner, such as `pytest`. Absent for a task or script, which could start any runner. */
  readonly tool?: string;
  /** Such as `js` or `rust`. Absent for make, just and the like, which serve every language. */
  readonly ecosystem?: string;
  /** The files, packages or suites that it was limited to. For a `run`, the program and what that imports. */
  readonly targets: readonly string[];
  /** Options that select part of those, such as `-k parser`. */
  readonly filters: readonly string[];
  /** A build that runs whatever tests there are, such as `mvn package`. */
  readonly buildsToo?: boolean;
  /** Set where no runner was called: a request to a local server, or what a git hook ran. */
  readonly via?: "request" | "git-hook";
}

export const OUTCOMES = ["passed", "failed", "empty", "unknown"] as const;
type Outcome = (typeof OUTCOMES)[number];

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
  readonly ending: ShellResult["ending"];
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
