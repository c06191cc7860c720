import type { HookEvent } from "../clients/event.ts";
import type { RuleContext } from "../project/rule.ts";
import { defineStream, type Entry, type Journal } from "../project/state/journal.ts";
import { firedVerdicts, hookCalls } from "../project/state/streams.ts";
import { lastTurnEnd } from "../snapshots/turns.ts";
import { type Infer, number, object } from "../system/shape.ts";
import { isRunning } from "../system/signals.ts";

type Call = Entry<Infer<typeof hookCalls.shape>>;

/** The client starts all hooks of one event together, so a twin is never far back. */
const TWIN_WINDOW_MS = 10_000;

const finishedCalls = defineStream("finished", object({ pid: number }));

/** Calls with the same payload that were recorded shortly before ours. */
function earlierCalls({ journal }: RuleContext, payloadDigest: string): Call[] {
  const calls = journal.recentWith(hookCalls, payloadDigest);
  const own = calls.findLastIndex(({ pid }) => pid === process.pid);
  return calls.slice(0, Math.max(own, 0)).filter(({ at }) => at > performance.timeOrigin - TWIN_WINDOW_MS);
}

/** A true repeat starts only after the client has the last answer, so a call that overlaps ours is a twin. */
function overlapsThisCall(call: Call, { journal }: RuleContext): boolean {
  const running = isRunning(call.pid);
  const finished = journal.since(finishedCalls, call.at - TWIN_WINDOW_MS).findLast(({ pid }) => pid === call.pid);
  return finished ? finished.at > performance.timeOrigin : running;
}

/**
 * Whether another registration (user and project, or plugin and settings) already has the event that this call
 * recorded. Appends have one order, so of two twins exactly one goes on.
 */
export function isDoubled(event: HookEvent, context: RuleContext): boolean {
  const own = context.journal.ownLatest(hookCalls);
  const earlier = own ? earlierCalls(context, own.digest) : [];
  if (!own || earlier.length === 0) return false;
  if (event.client.stampsEvents) return true;
  // One tool call ends only once.
  if ((event.name === "PostToolUse" || event.name === "PostToolUseFailure") && event.toolUseId) return true;
  const deliveries = (via: string): number => earlier.filter((call) => call.via === via).length;
  if (earlier.some((call) => deliveries(call.via) > deliveries(own.via))) return true;
  return earlier.some((call) => call.via === own.via && overlapsThisCall(call, context));
}

export function recordFinish({ journal }: RuleContext): void {
  journal.append(finishedCalls, { pid: process.pid });
}

/** Some clients pass the reason for a held Stop on as a prompt, which must not count as the user's. */
export function isOwnHold(prompt: string, journal: Journal): boolean {
  const hold = journal.last(firedVerdicts, ({ event, kind }) => event === "Stop" && kind === "block");
  return hold !== undefined && hold.at >= lastTurnEnd(journal) && prompt.includes(`fable [${hold.rule}]: `);
}
