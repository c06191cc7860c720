import type { HookEvent } from "../../clients/event.ts";
import type { RuleContext } from "../../project/rule.ts";
import { fairShare } from "../../system/fair-share.ts";
import { MEMORY_ROOM } from "../room.ts";
import { gatherRequests, writeRequestFile } from "./history.ts";
import { abridge, type Request } from "./requests.ts";
import { describeWork } from "./work.ts";

const LATEST_SHOWN = 4;
const NOD =
  /^(?:(?:y|yes|ok|okay|sure|please|thanks|continue|proceed|next|do it|go on|go ahead|keep going|继续|好的?|可以)[ ,.!，。！]*){1,3}$/i;
const INTRODUCTION =
  "The conversation was compacted. The user's requests follow verbatim. They outrank the summary, a later one " +
  "outranks an earlier one, and some may be done already.";

/** Room that others take in the same reply: the runner's labels, a round's profile, and a plugin's doctrine. */
const RESERVED = { runner: 500, profile: 1800, doctrine: 2700 };

function roomFor({ client }: HookEvent, { project }: RuleContext): number {
  const forProject = project.fableDirectory ? RESERVED.profile + MEMORY_ROOM.afterCompaction : 0;
  return client.replyCap - RESERVED.runner - forProject - (process.env.CLAUDE_PLUGIN_ROOT ? RESERVED.doctrine : 0);
}

/** The first and the latest. Nods do not count, or a few of them would push out the task that they agree to. */
function chosenRequests(requests: readonly Request[]): { text: string; number: number }[] {
  const [first, ...later] = requests.map(({ text }, index) => ({ text, number: index + 1 }));
  const telling = later.filter(({ text }) => !NOD.test(text.trim())).slice(-LATEST_SHOWN);
  const latest = later.filter(
    (request) => telling.includes(request) || request.number > requests.length - LATEST_SHOWN,
  );
  return first ? [first, ...latest] : [];
}

function quoteRequests(requests: readonly Request[], room: number): string[] {
  const shown = chosenRequests(requests).map(({ text, number }) => {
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
  const requests = await gatherRequests(context.journal, event);
  const work = await describeWork(context);
  if (requests.length === 0) return work && `The conversation was compacted.\n${work}`;
  const room = roomFor(event, context) - INTRODUCTION.length - work.length;
  const quotes = quoteRequests(requests, room);
  const isComplete = requests.every(({ text, file }, index) => !file && quotes[index]?.endsWith(`\n${text}`));
  // Offered without need, the file would cost a read and a permission prompt.
  const whole = isComplete ? undefined : (writeRequestFile(context.journal, requests) ?? event.transcriptPath);
  const pointer = whole ? `If one is cut or left out, read it whole in ${whole}` : "";
  const head = [INTRODUCTION, pointer, work].filter(Boolean).join("\n");
  return [head, ...quoteRequests(requests, room - pointer.length)].join("\n\n");
}
