import { commandLines } from "../checks/receipts/commands.ts";
import { type Write, writesSince } from "../checks/receipts/written.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Entry, Journal } from "../project/state/journal.ts";
import { sessionsSince } from "../project/state/sessions.ts";
import { hookCalls } from "../project/state/streams.ts";
import { edits } from "../snapshots/edits.ts";
import { currentTurn, type Turn } from "../snapshots/turns.ts";
import { CLOCK_TICK_MS, DAY, now } from "../system/clock.ts";
import type { Infer } from "../system/shape.ts";

export type StopEvent = HookEvent<"Stop" | "SubagentStop">;

/** A command line or a call of an MCP tool. `at` is when it ended, and `from` the earliest file time that it can have left. */
export type Call = Entry<Infer<typeof commandLines.shape>> & { readonly from: number };

export interface Actions {
  readonly writes: readonly Write[];
  /** Oldest first. */
  readonly calls: readonly Call[];
}

/** What the agent that is stopping did. For the main agent that is its turn, with all that its subagents did. */
export interface Activity extends Actions {
  /** Undefined when fable met the session midway. */
  readonly turn: Turn | undefined;
  readonly since: number;
  /** What other sessions did meanwhile and, for a subagent, the other agents in this one. */
  others(): Actions;
}

/** A call began with the first hook that came after its agent's previous call. */
function callsSince(journal: Journal, since: number): Call[] {
  const lines = journal.since(commandLines, since);
  if (lines.length === 0) return [];
  const starts = journal.since(hookCalls, since).filter(({ event }) => event === "PreToolUse");
  const ends = [...lines, ...journal.since(edits, since)].sort((a, b) => a.at - b.at);
  const previousEnd = new Map<string | undefined, number>();
  return ends.flatMap((end) => {
    const previous = previousEnd.get(end.agent) ?? since;
    previousEnd.set(end.agent, end.at);
    if (!("key" in end)) return [];
    const start = starts.find(({ at }) => at > previous && at < end.at)?.at ?? previous;
    return [{ ...end, from: Math.max(start - CLOCK_TICK_MS, previous) }];
  });
}

function actionsSince(journal: Journal, since: number): Actions {
  return { writes: writesSince(journal, since), calls: callsSince(journal, since) };
}

function only({ writes, calls }: Actions, wanted: (action: Write | Call) => boolean): Actions {
  return { writes: writes.filter(wanted), calls: calls.filter(wanted) };
}

export function activityOf(event: StopEvent, journal: Journal): Activity {
  const agent = event.name === "SubagentStop" ? event.agentId : undefined;
  const isOwn = (action: Write | Call): boolean => agent === undefined || action.agent === agent;
  // A subagent in the background can outlast the turn that started it.
  const all = actionsSince(journal, agent === undefined ? (currentTurn(journal)?.at ?? 0) : now() - DAY);
  const own = only(all, isOwn);
  const turn = currentTurn(journal, Math.min(own.calls[0]?.at ?? now(), own.writes[0]?.at ?? now()));
  const since = turn?.at ?? 0;
  const others = (): Actions => {
    const each = sessionsSince(since)
      .filter((session) => session.journal.directory !== journal.directory)
      .map((session) => actionsSince(session.journal, since))
      .concat(only(all, (action) => !isOwn(action) && action.at >= since));
    return { writes: each.flatMap(({ writes }) => writes), calls: each.flatMap(({ calls }) => calls) };
  };
  return { ...own, turn, since, others };
}
