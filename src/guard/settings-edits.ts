import type { Handlers } from "../project/rule.ts";
import { objectionsToEdit } from "./own-files.ts";
import { decide } from "./verdicts.ts";

export default {
  PreToolUse(event, context) {
    const files = event.action.kind === "edit" ? event.action.files : [];
    const objections = files.flatMap((file) => objectionsToEdit(file, context));
    return decide(objections, JSON.stringify(files.map(({ path, proposed }) => [path, proposed("")])), event, context);
  },
} satisfies Handlers;
