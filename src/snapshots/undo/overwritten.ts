import type { SnapshotStore } from "../store.ts";
import { readObjects } from "./contents.ts";

/** An uncommitted file that has other content now, by the ids of its three versions. */
export interface Rewrite {
  readonly path: string;
  readonly committed: string | undefined;
  readonly work: string;
  readonly now: string;
}

/** Renaming the one word that the work had brought in loses nothing. */
const FEWEST_WORDS = 2;
const MOST_FILES = 200;
const LARGEST_TEXT = 256 * 1024;

/** Words with digits are left out: a generated file differs in its times and hashes on every run. */
function wordsOf(bytes: Buffer | undefined): Set<string> {
  const words =
    bytes
      ?.toString()
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => word.length > 1 && !/\p{N}/u.test(word)));
}

/** The text files in which no word is left of what was uncommitted. A formatter or a further change leaves some. */
export function overwrittenPaths(store: SnapshotStore, rewrites: readonly Rewrite[]): string[] {
  const weighed = rewrites.slice(0, MOST_FILES);
  const objects = readObjects(
    store,
    weighed.flatMap(({ committed, work, now }) => [work, now, ...(committed ? [committed] : [])]),
  );
  const isOverwritten = ({ committed = "", work, now }: Rewrite): boolean => {
    const versions = [work, committed, now].map((id) => objects.get(id));
    if (!objects.has(now) || versions.some((bytes) => bytes && (bytes.length > LARGEST_TEXT || bytes.includes(0))))
      return false;
    const brought = wordsOf(objects.get(work)).difference(wordsOf(objects.get(committed)));
    return brought.size >= FEWEST_WORDS && brought.isDisjointFrom(wordsOf(objects.get(now)));
  };
  return weighed.filter(isOverwritten).map(({ path }) => path);
}
