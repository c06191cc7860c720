import { REPLY_CAP, type Reply } from "../claude/reply.ts";
import type { Spoken } from "../project/verdict.ts";
import { clip, printable } from "../system/wording.ts";

const SEPARATOR = "\n\n";
/** The client puts a few words of its own in front of a reason. */
const ROOM = REPLY_CAP - 200;

/** The longest that any one message may be, so that short ones stay whole and long ones share what is left. */
function fairLength(lengths: readonly number[]): number {
  let room = ROOM - SEPARATOR.length * lengths.length;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return Math.max(share, 1);
    room -= length;
  }
  return ROOM;
}

/** All verdicts of one event as one reply within the client's cap. A block outranks a question. */
export function mergeVerdicts(verdicts: readonly Spoken[]): Reply {
  const blocked = verdicts.some(({ kind }) => kind === "block");
  const labelled = verdicts
    .filter(({ kind }) => !(blocked && kind === "ask"))
    .map(({ kind, rule, message }) => ({
      kind,
      text: `fable [${rule}]: ${kind === "advise" ? message : printable(message)}`,
    }));
  const longest = fairLength(labelled.map(({ text }) => text.length));
  const joined = (wanted: Spoken["kind"]): string | undefined => {
    const texts = labelled.filter(({ kind }) => kind === wanted).map(({ text }) => clip(text, longest));
    return clip(texts.join(wanted === "notify" ? "\n" : SEPARATOR), ROOM) || undefined;
  };
  const kind = blocked ? "block" : "ask";
  const reason = joined(kind);
  return { decision: reason ? { kind, reason } : undefined, forModel: joined("advise"), forUser: joined("notify") };
}
