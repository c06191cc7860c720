import { editedPath } from "../clients/claude/tools.ts";
import type { Handlers } from "../project/rule.ts";
import { ask } from "../project/verdict.ts";
import { describeObjection } from "./objection.ts";
import { objectionsToEdit } from "./own-files.ts";

export default {
  PreToolUse(event, context) {
    const path = editedPath(event);
    return path
      ? objectionsToEdit(path, event.input, context).map((objection) => ask(describeObjection(objection)))
      : undefined;
  },
} satisfies Handlers;
