import { isTaskNotification } from "../clients/claude/notification.ts";
import type { Handlers } from "../project/rule.ts";
import { turns } from "./turns.ts";
import { keepSnapshot } from "./undo/keep.ts";

export default {
  UserPromptSubmit({ prompt, promptId }, context) {
    const kept = keepSnapshot(context, "start of a turn");
    if (!isTaskNotification(prompt))
      context.journal.append(turns, { promptId, snapshot: kept?.snapshot, undoId: kept?.id });
    return undefined;
  },
} satisfies Handlers;
