import { UNKNOWN, type Word } from "../command.ts";
import { escapeWildcards, hasWildcard } from "../wildcard.ts";

/** A stretch of a word. How it was quoted decides whether it is split into fields and matched against files. */
export interface Piece extends Word {
  /** `brace` is a live `{`, `,` or `}`; `expanded` is an unquoted value; `gap` parts the elements of `"$@"`. */
  readonly role: "bare" | "quoted" | "expanded" | "brace" | "gap";
}

/** Unquoted source text, in which a backslash quotes the next character. */
export function barePieces(source: string): Piece[] {
  if (!source.includes("\\")) return [{ role: "bare", text: source }];
  return source
    .split(/(\\.)/s)
    .filter((run) => run !== "" && run !== "\\\n")
    .map((run) =>
      run.length === 2 && run[0] === "\\" ? { role: "quoted", text: run.slice(1) } : { role: "bare", text: run },
    );
}

/** Splits at the blanks inside unquoted values, and drops fields that are empty and were not quoted. */
export function splitFields(pieces: readonly Piece[]): Word[] {
  let field: Piece[] = [];
  const fields = [field];
  for (const piece of pieces) {
    const runs = piece.role === "gap" ? ["", ""] : piece.role === "expanded" ? piece.text.split(/\s+/) : [piece.text];
    for (const [index, text] of runs.entries()) {
      if (index > 0) {
        field = [];
        fields.push(field);
      }
      field.push({ ...piece, text });
    }
  }
  return fields
    .filter((parts) => parts.some((piece) => piece.text !== "" || piece.role === "quoted"))
    .map((parts) => joinPieces(parts, parts.some(isPattern)));
}

/** One word, as on the right of an assignment: nothing is split, and only values that already were patterns stay so. */
export function joinUnsplit(pieces: readonly Piece[]): Word {
  return joinPieces(
    pieces,
    pieces.some((piece) => piece.glob),
  );
}

function isPattern(piece: Piece): boolean {
  return piece.glob === true || (piece.role !== "quoted" && hasWildcard(piece.text));
}

function joinPieces(pieces: readonly Piece[], glob: boolean): Word {
  const text = pieces.map((piece) => (glob && !isPattern(piece) ? escapeWildcards(piece.text) : piece.text)).join("");
  const assumedEmpty = [...new Set(pieces.flatMap((piece) => piece.assumedEmpty ?? []))];
  const { outputOf, mayBeEmpty } = pieces.find((piece) => piece.text.includes(UNKNOWN)) ?? {};
  return {
    text,
    ...(glob && { glob }),
    ...(text.includes(UNKNOWN) && { unresolved: true, outputOf, mayBeEmpty }),
    ...(assumedEmpty.length > 0 && { assumedEmpty }),
  };
}
