export type Kind = "skipped" | "deleted" | "emptied" | "loosened" | "expectation" | "excluded" | "forced" | "floor";

/** One way in which a change makes a check easier to pass. */
export interface Weakening {
  readonly kind: Kind;
  readonly path: string;
  /** The name of the test, if it concerns only one. */
  readonly test?: string;
  /** What was done, in the past tense: `skipped "adds prices"`. */
  readonly deed: string;
  /** Honest work does this often, so it is told only when a check was failing. */
  readonly isCommon: boolean;
}

/** The items of one list that the other does not have as often. What only moved is thus no loss. */
export function surplus<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string = String): T[] {
  const left = Map.groupBy(others, keyOf);
  return items.filter((item) => left.get(keyOf(item))?.pop() === undefined);
}
