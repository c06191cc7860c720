import type { Handlers } from "../project/rule.ts";
import { turnStates, turns } from "./turns.ts";
import { keepSnapshot } from "./undo/keep.ts";

export default {
  UserPromptSubmit({ sender, promptId }, context) {
    const { journal } = context;
    const kept = keepSnapshot(context, "start of a turn");
    const continues = journal.last(turnStates)?.working || undefined;
    if (sender === "user") journal.append(turns, { promptId, snapshot: kept?.snapshot, undoId: kept?.id, continues });
    journal.append(turnStates, { working: true });
    return undefined;
  },
} satisfies Handlers;
