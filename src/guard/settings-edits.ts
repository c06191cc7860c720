import type { Handlers } from "../project/rule.ts";
import { ask } from "../project/verdict.ts";
import { describeObjection } from "./objection.ts";
import { objectionsToEdit } from "./own-files.ts";

export default {
  PreToolUse({ action }, context) {
    if (action.kind !== "edit") return undefined;
    return action.files.flatMap((file) => objectionsToEdit(file, context)).map((each) => ask(describeObjection(each)));
  },
} satisfies Handlers;
