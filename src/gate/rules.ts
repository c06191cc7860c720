import { isTaskNotification } from "../claude/notification.ts";
import { SHELL_TOOLS } from "../claude/tools.ts";
import type { Rule } from "../project/rule.ts";

export const gateRules: readonly Rule[] = [
  {
    id: "receipts",
    summary: "Records the outcome of each check that an agent runs, and what its other commands may have written.",
    on: { PostToolUse: SHELL_TOOLS, PostToolUseFailure: SHELL_TOOLS, UserPromptSubmit: true },
    when: (event) => event.name !== "UserPromptSubmit" || isTaskNotification(event.prompt),
    load: () => import("../evidence/receipts/record.ts"),
  },
];
