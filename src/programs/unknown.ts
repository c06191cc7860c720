// Most tools for a store of data spell its removal alike, so that one needs no entry to be stopped.
import { isListed } from "../system/characters.ts";

const STORES =
  " bucket buckets database databases db index indexes indices keyspace project projects stream streams topic topics volume volumes ";
const REMOVALS = " delete destroy drop purge truncate ";

/** The words such as `topic delete`, among the first of a program without an entry. The quick path asks too. */
export function removalOfStore(args: readonly string[]): string | undefined {
  const at = args
    .slice(0, 4)
    .findIndex((word, index) => isListed(word, STORES) && isListed(args[index + 1] ?? "", REMOVALS));
  return at < 0 ? undefined : `${args[at]} ${args[at + 1]}`;
}
