// Whether a text still holds the work that an earlier version did.
import { decodeText } from "../system/encoding.ts";

export const LARGEST_TEXT = 256 * 1024;
/** Renaming the one word that the work had brought in loses nothing. */
const FEWEST_WORDS = 2;

export function asText(bytes: Buffer | undefined): string | undefined {
  if (!bytes || bytes.length > LARGEST_TEXT) return undefined;
  const { text, bom } = decodeText(bytes);
  return bom || !bytes.includes(0) ? text : undefined;
}

/** Words with digits are left out: a generated file differs in its times and hashes on every run. */
function wordsOf(text = ""): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => word.length > 1 && !/\p{N}/u.test(word)));
}

/** A formatter or a further change leaves some of the words that the work had brought in. */
export function hasNoWordLeft(work: string, committed: string | undefined, now: string): boolean {
  const brought = wordsOf(work).difference(wordsOf(committed));
  return brought.size >= FEWEST_WORDS && brought.isDisjointFrom(wordsOf(now));
}

export function hasHalfTheLines(work: string, now: string): boolean {
  const linesOf = (text: string): Set<string> => new Set(text.match(/\S.*\S/g));
  const lines = linesOf(work);
  return 2 * lines.intersection(linesOf(now)).size >= lines.size;
}
