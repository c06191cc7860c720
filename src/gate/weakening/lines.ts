import { oneLine } from "../../system/wording.ts";
import type { Weakening } from "./finding.ts";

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
