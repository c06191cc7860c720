import { either, listOf, object, optional, text } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const guardSettings = () => ({
  deny: setting(listOf(either(text, object({ command: text, reason: optional(text) }))), [], {
    description:
      "Commands to deny, such as `npm publish`: a program, then words that must follow it in that order. `*` is a wildcard. A project's list adds to yours.",
    inProject: "adds",
  }),
  allow: setting(listOf(text), [], {
    description:
      "Commands to let through, word for word, such as `git push --force origin scratch/*`. A last word `*` stands for any further words. Never lifts a catastrophe or a deny rule.",
    inProject: "ignored",
  }),
});
