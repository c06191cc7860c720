import { defineStream, type Entry, type Journal } from "../project/state/journal.ts";
import { type Infer, object, optional, text } from "../system/shape.ts";
import { snapshotShape } from "./shape.ts";

/** In a session's journal: each prompt of the user's. A task notification carries on the turn that started the task. */
export const turns = defineStream(
  "turns",
  object({ promptId: optional(text), snapshot: optional(snapshotShape), undoId: optional(text) }),
);

export type Turn = Entry<Infer<typeof turns.shape>>;

/** Undefined when fable met the session midway. Its snapshot is absent outside git, and may be of another worktree. */
export function currentTurn(journal: Journal): Turn | undefined {
  return journal.last(turns);
}
