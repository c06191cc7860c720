// A card pasted from a terminal can bring its colour codes along. A ledger is read without them, and edited around them.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with the escape character
const COLOUR_CODE = /\x1b(?:\[[\d;:]*[mK]|\(B)/g;

export function withoutColours(source: string): string {
  return source.includes("\x1b") ? source.replace(COLOUR_CODE, "") : source;
}

function offsetAmidColours(source: string, plainOffset: number): number {
  let offset = plainOffset;
  for (const { 0: code, index } of source.matchAll(COLOUR_CODE)) {
    if (index >= offset) break;
    offset += code.length;
  }
  return offset;
}

/** Replaces a range that is counted without colour codes. Codes inside it stay, so that none loses its partner. */
export function splice(source: string, start: number, end: number, text: string): string {
  const [from, to] = [offsetAmidColours(source, start), offsetAmidColours(source, end)];
  const codes = source.slice(from, to).match(COLOUR_CODE) ?? [];
  return source.slice(0, from) + codes.join("") + text + source.slice(to);
}
