import { type Budget, checkDepth } from "../script.ts";
import type { Piece } from "./pieces.ts";

const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

/** Sets the braces and commas of unquoted text apart from what lies between them. */
export function markBraces(piece: Piece): Piece[] {
  if (piece.role !== "bare") return [piece];
  return piece.text
    .split(/([{,}])/)
    .filter((text) => text !== "")
    .map((text) => ({ role: /^[{,}]$/.test(text) ? "brace" : "bare", text }));
}

/** `a{b,c}` as `ab` and `ac`; `{1..3}` as `1`, `2` and `3`. */
export function expandBraces(pieces: readonly Piece[], budget: Budget, depth: number = 0): (readonly Piece[])[] {
  const open = pieces.findIndex((piece) => piece.role === "brace" && piece.text === "{");
  if (open < 0) return [pieces];
  checkDepth(depth);
  const { choices, close } = readGroup(pieces, open);
  const alternatives = close < 0 ? undefined : choices.length > 1 ? choices : rangeOf(choices.flat(), budget);
  if (!alternatives) return expandBraces(pieces.with(open, { role: "bare", text: "{" }), budget, depth + 1);

  const middles = alternatives.flatMap((choice) => expandBraces(choice, budget, depth + 1));
  const ends = expandBraces(pieces.slice(close + 1), budget, depth + 1);
  budget.spend("words", middles.length * ends.length);
  budget.spend("characters", middles.length * ends.length * (open + (ends[0]?.length ?? 0)));
  const start = pieces.slice(0, open);
  return middles.flatMap((middle) => ends.map((end) => [...start, ...middle, ...end]));
}

function readGroup(pieces: readonly Piece[], open: number): { choices: Piece[][]; close: number } {
  const choices: Piece[][] = [[]];
  let nesting = 0;
  for (const [offset, piece] of pieces.slice(open + 1).entries()) {
    const mark = piece.role === "brace" ? piece.text : "";
    if (mark === "}" && nesting === 0) return { choices, close: open + 1 + offset };
    if (mark === "{") nesting++;
    if (mark === "}") nesting--;
    if (mark === "," && nesting === 0) choices.push([]);
    else choices.at(-1)?.push(piece);
  }
  return { choices, close: -1 };
}

function rangeOf(pieces: readonly Piece[], budget: Budget): Piece[][] | undefined {
  const match = RANGE.exec(pieces.map((piece) => piece.text).join(""));
  if (!match) return undefined;
  const [, from = "", to, fromLetter, toLetter, stride] = match;
  const first = fromLetter ? fromLetter.charCodeAt(0) : Number(from);
  const last = toLetter ? toLetter.charCodeAt(0) : Number(to);
  const step = (Number(stride) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  budget.spend("words", Number.isFinite(length) ? length : Number.POSITIVE_INFINITY);
  const width = from.startsWith("0") ? Math.min(from.length, 20) : 0;
  return Array.from({ length }, (_, index) => {
    const value = first + index * step;
    return [{ role: "bare", text: fromLetter ? String.fromCharCode(value) : String(value).padStart(width, "0") }];
  });
}
