import { defineStream, type Entry, type Journal } from "../../project/state/journal.ts";
import { MINUTE } from "../../system/clock.ts";
import { type Infer, listOf, object, oneOf, optional, text } from "../../system/shape.ts";

/**
 * In a session's journal: what became of its Agent calls. A call holds a slot from `asked` until an agent takes it over.
 * `roll-call` lists every agent that is still running, so nothing before it matters.
 */
export const slotEvents = defineStream(
  "agent-slots",
  object({
    kind: oneOf("asked", "refused", "failed", "started", "launched", "ended", "prompt", "roll-call"),
    call: optional(text),
    agent: optional(text),
    agents: optional(listOf(text)),
  }),
);

export type SlotEvent = Infer<typeof slotEvents.shape>;

interface Slot {
  readonly call: string | undefined;
  readonly agent?: string;
  readonly since: number;
  readonly background?: boolean;
}

/** No event tells of a call that the user or another hook refused. One that goes ahead starts at once. */
const LONGEST_START = MINUTE;

/** The start of an agent does not name its call, so it takes the oldest slot that is waiting. */
function withAgent(slots: readonly Slot[], { at, call, agent, kind }: Entry<SlotEvent>, isNew: boolean): Slot[] {
  const waiting = isNew ? slots.filter((slot) => !slot.agent && at - slot.since < LONGEST_START) : [];
  const taken = slots.find((slot) => slot.agent === agent) ?? waiting.find((slot) => slot.call === call) ?? waiting[0];
  const others = slots.filter((slot) => slot !== taken);
  // A quick agent can end before its launch is reported.
  if (kind === "ended" || (kind === "launched" && !isNew && !taken)) return others;
  // Only an agent in the background can be sent on again.
  const background = kind === "launched" || !isNew;
  return [...others, { call: taken?.call, agent, since: at, background }];
}

function replay(events: readonly Entry<SlotEvent>[]): Slot[] {
  const refused = new Set(events.filter(({ kind }) => kind === "refused").map(({ call }) => call));
  const known = new Set<string | undefined>();
  let slots: Slot[] = [];
  for (const event of events) {
    const { kind, call, agent, agents = [], at } = event;
    if (kind === "roll-call") slots = agents.map((id) => ({ call, agent: id, since: at, background: true }));
    // An interrupt ends foreground agents without an event, and the user's next prompt is the first sign of it.
    else if (kind === "prompt") slots = slots.filter(({ background }) => background);
    else if (kind === "failed") slots = slots.filter((slot) => slot.call !== call);
    else if (agent) slots = withAgent(slots, event, !known.has(agent));
    else if (kind === "asked" && !refused.has(call)) slots.push({ call, since: at });
    for (const id of [agent, ...agents]) known.add(id);
  }
  return slots;
}

/**
 * Asks for a slot, and counts those that were taken before. Appends have one order, so of calls made at once exactly
 * the first ones fit. Without readable state the count is zero.
 */
export function slotsAhead(journal: Journal, call: string, isAlive: (agent: string, since: number) => boolean): number {
  journal.append(slotEvents, { kind: "asked", call });
  const events: Entry<SlotEvent>[] = [];
  for (const event of journal.newestFirst(slotEvents)) {
    events.push(event);
    if (event.kind === "roll-call") break;
  }
  events.reverse();
  const own = events.findLastIndex((event) => event.kind === "asked" && event.call === call);
  return replay(events.slice(0, Math.max(own, 0))).filter(({ agent, since }) =>
    agent ? isAlive(agent, since) : Date.now() - since < LONGEST_START,
  ).length;
}
