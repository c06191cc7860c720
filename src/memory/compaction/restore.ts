import type { HookEvent } from "../../clients/event.ts";
import type { RuleContext } from "../../project/rule.ts";
import { lastTurnEnd } from "../../snapshots/turns.ts";
import { fairShare } from "../../system/wording.ts";
import { MEMORY_ROOM } from "../fable-folder.ts";
import { gatherRequests, writeRequestFile } from "./history.ts";
import { abridge, type Request } from "./requests.ts";
import { describeWork } from "./work.ts";

/** Below this many characters, a request that is cut says too little to be worth its room. */
const SHORTEST_CUT = 300;
const LATEST_PREFERRED = 4;
const GO_AHEAD =
  /^(?:(?:y|yes|ok|okay|sure|please|thanks|continue|proceed|next|do it|go on|go ahead|keep going|继续|好的?|可以)[ ,.!，。！]*){1,3}$/i;
const INTRODUCTION =
  "The conversation was compacted. The user's requests follow verbatim. They outrank the summary, a later one " +
  "outranks an earlier one. Do not start one marked answered again, but keep to any rule that it set.";

/** Room that others take in the same reply: the runner's labels, a round's profile, and a plugin's doctrine. */
const RESERVED = { runner: 500, profile: 1800, doctrine: 2700 };

function roomFor({ client, plugin }: HookEvent, { project }: RuleContext): number {
  const forProject = project.fableDirectory ? RESERVED.profile + MEMORY_ROOM.afterCompaction : 0;
  return client.replyCap - RESERVED.runner - forProject - (plugin ? RESERVED.doctrine : 0);
}

interface Quote {
  readonly label: string;
  readonly text: string;
}

/** A bare "yes" or "go on" carries nothing, unless it is the latest request. */
function quotesOf(requests: readonly Request[], turnEnd: number): Quote[] {
  return requests.flatMap(({ text, at = Infinity }, index) => {
    const isLatest = index === requests.length - 1;
    if (index > 0 && !isLatest && GO_AHEAD.test(text.trim())) return [];
    const marks = [index === 0 ? "the first" : isLatest && "the latest", at < turnEnd && "answered"].filter(Boolean);
    return { text, label: `--- ${[`Request ${index + 1}`, ...marks].join(", ")} ---\n` };
  });
}

/** Where not all fit, the first and the latest stay, and then the shortest: a standing rule is seldom long. */
function thoseThatFit(quotes: readonly Quote[], room: number): Quote[] {
  const cost = ({ label, text }: Quote): number => label.length + 2 + Math.min(text.length, SHORTEST_CUT);
  const between = quotes.slice(1, -LATEST_PREFERRED).reverse();
  const byRank = new Set([
    ...quotes.slice(0, 1),
    ...quotes.slice(-LATEST_PREFERRED),
    ...between.sort((a, b) => cost(a) - cost(b)),
  ]);
  let left = room;
  for (const quote of byRank) {
    left -= cost(quote);
    if (left < 0) byRank.delete(quote);
  }
  return quotes.filter((quote) => byRank.has(quote));
}

/** The latest request is the work in hand, so it has first claim on a third of the room. */
function fitQuotes(quotes: readonly Quote[], room: number): string[] {
  const claimed = Math.min(quotes.at(-1)?.text.length ?? 0, Math.floor(room / 3));
  const shown = thoseThatFit(quotes, room - claimed);
  const ownRoom = (quote: Quote): number => (quote === quotes.at(-1) ? claimed : 0);
  const forLabels = shown.reduce((sum, { label }) => sum + label.length + 2, 0);
  const lengths = shown.map((quote) => quote.text.length - ownRoom(quote));
  const share = fairShare(lengths, room - claimed - forLabels);
  return shown.map((quote) => quote.label + abridge(quote.text, share + ownRoom(quote)));
}

/** What the model is told after compaction. The pointer comes first, so that no later cut can take it away. */
export async function restoreMessage(event: HookEvent<"SessionStart">, context: RuleContext): Promise<string> {
  const requests = await gatherRequests(context.journal, event);
  const work = await describeWork(event.sessionId, context);
  if (requests.length === 0) return work && `The conversation was compacted.\n${work}`;
  const room = roomFor(event, context) - INTRODUCTION.length - work.length;
  const quotes = quotesOf(requests, lastTurnEnd(context.journal));
  const wholeLength = quotes.reduce((sum, { label, text }) => sum + label.length + 2 + text.length, 0);
  const isComplete = wholeLength <= room && requests.every(({ file }) => !file);
  // Offered without need, the file would cost a read and a permission prompt.
  const whole = isComplete ? undefined : (writeRequestFile(context.journal, requests) ?? event.transcriptPath);
  const pointer = whole ? `If one is cut or left out, read it whole in ${whole}` : "";
  const head = [INTRODUCTION, pointer, work].filter(Boolean).join("\n");
  return [
    head,
    ...(isComplete ? quotes.map(({ label, text }) => label + text) : fitQuotes(quotes, room - pointer.length)),
  ].join("\n\n");
}
