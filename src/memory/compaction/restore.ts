import type { HookEvent } from "../../claude/events.ts";
import { REPLY_CAP } from "../../claude/reply.ts";
import type { RuleContext } from "../../project/rule.ts";
import { fairShare } from "../../system/fair-share.ts";
import { MEMORY_ROOM } from "../room.ts";
import { gatherRequests, writeRequestFile } from "./history.ts";
import { abridge, type Request } from "./requests.ts";
import { describeWork } from "./work.ts";

const LATEST_SHOWN = 4;

/** Room that others take in the same reply: the runner's labels, a round's profile, and a plugin's doctrine. */
const RESERVED = { runner: 500, profile: 1800, doctrine: 2700 };

function roomFor({ project }: RuleContext): number {
  const forProject = project.fableDirectory ? RESERVED.profile + MEMORY_ROOM.afterCompaction : 0;
  return REPLY_CAP - RESERVED.runner - forProject - (process.env.CLAUDE_PLUGIN_ROOT ? RESERVED.doctrine : 0);
}

function quoteRequests(requests: readonly Request[], room: number): string[] {
  const shown = requests
    .map(({ text }, index) => ({ text, number: index + 1 }))
    .filter(({ number }) => number === 1 || number > requests.length - LATEST_SHOWN)
    .map(({ text, number }) => {
      const place = number === 1 ? ", the first" : number === requests.length ? ", the latest" : "";
      return { text, label: `--- Request ${number}${place} ---\n` };
    });
  const forLabels = shown.reduce((sum, { label }) => sum + label.length + 2, 0);
  const share = fairShare(
    shown.map(({ text }) => text.length),
    room - forLabels,
  );
  return shown.map(({ text, label }) => `${label}${abridge(text, share)}`);
}

/** What the model is told after compaction. The pointer comes first, so that no later cut can take it away. */
export async function restoreMessage(event: HookEvent<"SessionStart">, context: RuleContext): Promise<string> {
  const requests = gatherRequests(context.journal, event.transcriptPath);
  const work = await describeWork(context);
  if (requests.length === 0) return work && `The conversation was compacted.\n${work}`;
  const whole = writeRequestFile(context.journal, requests) ?? event.transcriptPath;
  const head = [
    "The conversation was compacted. The user's requests follow verbatim. They outrank the summary, a later one " +
      "outranks an earlier one, and some may be done already.",
    whole && `If one is cut or left out, read it whole in ${whole}`,
    work,
  ]
    .filter(Boolean)
    .join("\n");
  return [head, ...quoteRequests(requests, roomFor(context) - head.length)].join("\n\n");
}
