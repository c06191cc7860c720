import { oneLine } from "../../system/wording.ts";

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

const LONGEST_LINE = 500;

/** A line of a script or of settings, in whatever format. */
export interface Line {
  readonly path: string;
  readonly text: string;
  /** The lines under which it stands, by indentation or as a section of the file. The nearest comes last. */
  readonly parents: readonly string[];
}

export function linesOf(path: string, text = ""): Line[] {
  const open: { indent: number; text: string }[] = [];
  return text.split("\n").flatMap((raw) => {
    const text = raw.slice(0, LONGEST_LINE).trim().replace(/,$/, "");
    if (/^(?:$|#|\/\/|<!--)/.test(text)) return [];
    const indent = /^\[[\w[]/.test(raw) ? -1 : raw.search(/\S/);
    while ((open.at(-1)?.indent ?? -2) >= indent) open.pop();
    const line = { path, text, parents: open.slice(-10).map((parent) => parent.text) };
    open.push({ indent, text });
    return line;
  });
}

export function whole({ parents, text }: Line): string {
  return [...parents, text].join(" ");
}

export function quoted(text: string): string {
  return `\`${oneLine(text, 80)}\``;
}

export function finding(kind: Weakening["kind"], { path }: Line, deed: string, isCommon = false): Weakening {
  return { kind, path, deed, isCommon };
}
