import { defineStream, type Entry, type Journal } from "../project/state/journal.ts";
import { flag, type Infer, object, oneOf, optional, text } from "../system/shape.ts";
import { snapshotShape } from "./shape.ts";

// A turn runs from a prompt of the user's until the agent stops. A prompt that comes before then carries the turn on: it
// was typed while the agent worked, or follows Esc or an API error. So does a report from a background task or another
// agent, whenever it comes. A user who interrupts a turn that was sent back has dismissed the matter.

/** In a session's journal: each prompt of the user's. */
export const turns = defineStream(
  "turns",
  object({
    promptId: optional(text),
    snapshot: optional(snapshotShape),
    undoId: optional(text),
    /** It came in the middle of a turn. */
    continues: optional(flag),
    /** It tells the agent not to run checks. */
    waivesChecks: optional(flag),
  }),
);

/** In a session's journal: what last happened to the turn. `prompted` is by anyone. */
export const turnStates = defineStream("turn-states", object({ state: oneOf("prompted", "sent back", "ended") }));

export type Turn = Entry<Infer<typeof turns.shape>>;

/**
 * The prompt that began the turn that was under way at a time. Undefined when fable met the session midway. Its
 * snapshot may be absent, or of another worktree.
 */
export function currentTurn(journal: Journal, time = Infinity): Turn | undefined {
  return journal.last(turns, ({ at, continues }) => at <= time && !continues);
}

/** When a turn last ended, or 0. A request that was made before that time has had its answer. */
export function lastTurnEnd(journal: Journal): number {
  return journal.last(turnStates, ({ state }) => state === "ended")?.at ?? 0;
}
