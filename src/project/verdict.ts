export interface Verdict {
  readonly kind: "block" | "ask" | "advise" | "notify";
  /** The fact and the next step, in a few lines. The runner puts the rule's name in front. */
  readonly message: string;
  /** One of the rule's `parts`, if it has any. */
  readonly part?: string;
}

/** A verdict with the id that it speaks under. */
export interface RuleVerdict extends Verdict {
  readonly rule: string;
}

/** Denies a tool call, or sends a Stop back. */
export function block(message: string, part?: string): Verdict {
  return { kind: "block", message, part };
}

/** Leaves a tool call to the user. */
export function ask(message: string, part?: string): Verdict {
  return { kind: "ask", message, part };
}

/** Tells the model, and stops nothing. Not available at Stop, where it would keep the turn going. */
export function advise(message: string, part?: string): Verdict {
  return { kind: "advise", message, part };
}

/** Tells the user, and not the model. */
export function notify(message: string, part?: string): Verdict {
  return { kind: "notify", message, part };
}
