import { commandLines } from "../checks/receipts/commands.ts";
import { callStart, type Write, writesSince } from "../checks/receipts/written.ts";
import type { HookEvent } from "../clients/event.ts";
import type { Journal } from "../project/state/journal.ts";
import { sessionsSince } from "../project/state/sessions.ts";
import { currentTurn, type Turn } from "../snapshots/turns.ts";
import { DAY, now } from "../system/clock.ts";

export type StopEvent = HookEvent<"Stop" | "SubagentStop">;

/** What the agent that is stopping did. For the main agent that is its turn, with all that its subagents did. */
export interface Activity {
  /** Undefined when fable met the session midway. */
  readonly turn: Turn | undefined;
  readonly since: number;
  readonly writes: readonly Write[];
  readonly commandFailed: boolean;
  /** When it first ran a command that could write anything, and the folders in which it ran such commands. */
  readonly opaque: { readonly since: number; readonly folders: readonly string[] } | undefined;
  /** The writes of other sessions and, for a subagent, of the other agents in this one. */
  writesOfOthers(): Write[];
}

export function activityOf(event: StopEvent, journal: Journal): Activity {
  const agent = event.name === "SubagentStop" ? event.agentId : undefined;
  const isOwn = (entry: { readonly agent?: string }): boolean => agent === undefined || entry.agent === agent;
  // A subagent in the background can outlast the turn that started it.
  const readFrom = agent === undefined ? (currentTurn(journal)?.at ?? 0) : now() - DAY;
  const allWrites = writesSince(journal, readFrom);
  const writes = allWrites.filter(isOwn);
  const commands = journal.since(commandLines, readFrom).filter(isOwn);
  const first = Math.min(commands[0]?.at ?? now(), writes[0]?.at ?? now());
  const turn = currentTurn(journal, first);
  const since = turn?.at ?? 0;
  const opaque = commands.filter((command) => command.opaque);
  const firstOpaque = opaque[0];
  return {
    turn,
    since,
    writes,
    commandFailed: commands.some(({ failure }) => failure !== undefined),
    opaque: firstOpaque && {
      since: callStart(journal, firstOpaque.at),
      folders: [...new Set(opaque.map(({ cwd }) => cwd))],
    },
    writesOfOthers: () => [
      ...allWrites.filter((write) => !isOwn(write) && write.at >= since),
      ...sessionsSince(since)
        .filter((session) => session.journal.directory !== journal.directory)
        .flatMap((session) => writesSince(session.journal, since)),
    ],
  };
}
