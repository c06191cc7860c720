import { lineKey } from "../checks/quick.ts";
import { subjectsOf } from "../clients/action.ts";
import type { Reply } from "../clients/client.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Journal } from "../project/state/journal.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import type { RuleVerdict } from "../project/verdict.ts";
import { redactSecrets } from "../system/secrets.ts";
import { clip, fairShare, printable } from "../system/wording.ts";

const SEPARATOR = "\n\n";
/** The client puts a few words of its own in front of a reason. */
const CLIENT_PREFIX = 200;

/** All verdicts of one event as one reply within the client's cap. A block outranks a question. */
export function mergeVerdicts(verdicts: readonly RuleVerdict[], replyCap: number): Reply {
  const room = replyCap - CLIENT_PREFIX;
  const blocked = verdicts.some(({ kind }) => kind === "block");
  const labelled = verdicts
    .filter(({ kind }) => !(blocked && kind === "ask"))
    .map(({ kind, rule, message }) => ({
      kind,
      text: `fable [${rule}]: ${kind === "advise" ? message : printable(message)}`,
    }));
  const longest = fairShare(
    labelled.map(({ text }) => text.length),
    room - SEPARATOR.length * labelled.length,
  );
  const joined = (wanted: RuleVerdict["kind"]): string | undefined => {
    const texts = labelled.filter(({ kind }) => kind === wanted).map(({ text }) => clip(text, longest));
    return clip(texts.join(wanted === "notify" ? "\n" : SEPARATOR), room) || undefined;
  };
  const kind = blocked ? "block" : "ask";
  const reason = joined(kind);
  return { decision: reason ? { kind, reason } : undefined, forModel: joined("advise"), forUser: joined("notify") };
}

function loggable(text: string, limit: number): string {
  // Redacted before the last cut, which could otherwise leave half a secret that no pattern knows.
  return clip(redactSecrets(printable(clip(text, limit * 4))), limit);
}

/** Logs the verdicts and returns the reply to print. Most calls have none, and never load this. */
export function logAndReply(event: HookEvent, verdicts: readonly RuleVerdict[], journal: Journal): string {
  const about = "action" in event ? subjectsOf(event.action).join(" ") || event.action.kind : undefined;
  const subject = about && loggable(about, 300);
  for (const { rule, kind, message } of verdicts) {
    journal.append(firedVerdicts, {
      event: event.name,
      rule,
      kind,
      message: loggable(message, 600),
      subject,
      key: about && lineKey(about),
      client: event.client.id,
      agent: event.agentId,
    });
  }
  return event.client.reply(event, mergeVerdicts(verdicts, event.client.replyCap));
}
