import type { Handlers } from "../project/rule.ts";
import { turns } from "./turns.ts";
import { keepSnapshot } from "./undo/keep.ts";

export default {
  UserPromptSubmit({ sender, promptId }, context) {
    const kept = keepSnapshot(context, "start of a turn");
    if (sender === "user") context.journal.append(turns, { promptId, snapshot: kept?.snapshot, undoId: kept?.id });
    return undefined;
  },
} satisfies Handlers;
