import type { Handlers } from "../project/rule.ts";
import { firedVerdicts } from "../project/state/streams.ts";
import { block } from "../project/verdict.ts";
import { listed } from "../system/wording.ts";
import { workDone } from "./changed-code.ts";

export default {
  Stop(event, context) {
    const { since, workspaces } = workDone(event, context);
    const changed = workspaces.flatMap((workspace) => workspace.changed);
    const reviewed = context.journal.since(firedVerdicts, since).some(({ rule }) => rule === "self-review");
    if (changed.length === 0 || reviewed) return undefined;
    return block(
      `Before you finish, review your change to ${listed(changed)} as its harshest reader would. ` +
        "Is every part of the request met? Which input breaks it? What did you assume and not check? " +
        "Fix what you find, or say that you found nothing. You are asked once.",
    );
  },
} satisfies Handlers;
