import { REPLY_CAP, type Reply } from "../clients/claude/reply.ts";
import type { RuleVerdict } from "../project/verdict.ts";
import { fairShare } from "../system/fair-share.ts";
import { clip, printable } from "../system/wording.ts";

const SEPARATOR = "\n\n";
/** The client puts a few words of its own in front of a reason. */
const ROOM = REPLY_CAP - 200;

/** All verdicts of one event as one reply within the client's cap. A block outranks a question. */
export function mergeVerdicts(verdicts: readonly RuleVerdict[]): Reply {
  const blocked = verdicts.some(({ kind }) => kind === "block");
  const labelled = verdicts
    .filter(({ kind }) => !(blocked && kind === "ask"))
    .map(({ kind, rule, message }) => ({
      kind,
      text: `fable [${rule}]: ${kind === "advise" ? message : printable(message)}`,
    }));
  const longest = fairShare(
    labelled.map(({ text }) => text.length),
    ROOM - SEPARATOR.length * labelled.length,
  );
  const joined = (wanted: RuleVerdict["kind"]): string | undefined => {
    const texts = labelled.filter(({ kind }) => kind === wanted).map(({ text }) => clip(text, longest));
    return clip(texts.join(wanted === "notify" ? "\n" : SEPARATOR), ROOM) || undefined;
  };
  const kind = blocked ? "block" : "ask";
  const reason = joined(kind);
  return { decision: reason ? { kind, reason } : undefined, forModel: joined("advise"), forUser: joined("notify") };
}
