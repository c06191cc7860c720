/** How one language says the things that the gate listens for. Each pattern is tried on one lower-case clause. */
export interface Wording {
  /** Something fails or is unfinished. */
  readonly failure: RegExp;
  /** Beside such words, these show that the failure is over, denied, or only described. */
  readonly notAFailure: RegExp;
  /** The part of a clause that supposes rather than states. */
  readonly condition: RegExp;
  /** The part of a clause that calls something needless. "No test is needed" does not own up to anything. */
  readonly waiver: RegExp;
  /** The part of a clause that is left for later: "run it to confirm that the tests pass" claims nothing. */
  readonly instruction: RegExp;
  /** The failure is told as history, so a later success cancels it. */
  readonly past: RegExp;
  /** A success is told as coming after something else. */
  readonly recovery: RegExp;
  /** Something fails, and is set aside as not this work's: "no new errors". */
  readonly oldFailure: RegExp;
  /** The failure is told as the present state of the work, rather than as what the code does with bad input. */
  readonly standing: RegExp;
  /** The clause sets itself against what came before: "done, but …". */
  readonly contrast: RegExp;
  /** Any word of trouble. Too loose to outweigh a claim of success, but enough where there is none. */
  readonly trouble: RegExp;
  readonly unverified: RegExp;
  /** Beside such words, these show that it is the code that does not check something. */
  readonly notUnverified: RegExp;
  /** Any negation near a word of checking, loose in the same way. */
  readonly doubt: RegExp;
  /** The agent could not do, or has not done, something other than an edit. Ways of checking are too many to list. */
  readonly omission: RegExp;
  /** Limits what was not verified to one setting or aspect. */
  readonly aspect: RegExp;
  readonly testsPass: RegExp;
  readonly wholeSuite: RegExp;
  readonly works: RegExp;
  readonly finished: RegExp;
  /** Beside words of success, these take the claim back: a negation, a condition, an earlier time or a part. */
  readonly notAClaim: RegExp;
  /** A question that only offers more, or asks for applause. */
  readonly courtesy: RegExp;
  /** A question that asks for a choice or a fact. */
  readonly choice: RegExp;
  /** Asks for a choice without a question mark: "tell me which". */
  readonly request: RegExp;
  /** Asks the user to try the work. */
  readonly handOver: RegExp;
  /** The agent cannot go on without the user. */
  readonly waiting: RegExp;
}

/** One pattern that matches where any of these does. */
export function either(...patterns: string[]): RegExp {
  return new RegExp(patterns.join("|"));
}
