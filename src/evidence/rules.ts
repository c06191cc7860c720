import { EDIT_TOOLS } from "../claude/tools.ts";
import type { Rule } from "../project/rule.ts";

export const evidenceRules: readonly Rule[] = [
  {
    id: "turn-snapshot",
    summary: "Takes a snapshot when a prompt arrives, for the done gate and `fable undo`.",
    on: { UserPromptSubmit: true },
    load: () => import("./turn-start.ts"),
  },
  {
    id: "edit-record",
    summary: "Records which files each agent's edit tools write.",
    on: { PostToolUse: EDIT_TOOLS },
    load: () => import("./edits.ts"),
  },
];
