import type { Rule } from "../project/rule.ts";
import { rootsToKeep } from "../snapshots/entered.ts";
import { mayRevert, namedByCommand } from "./removals.ts";

export const undoRules: readonly Rule[] = [
  {
    id: "undo-copies",
    summary:
      "Keeps each file that the agent writes, and takes a snapshot before a cleaning task or a first command in another repository.",
    onlyRecords: true,
    on: {
      UserPromptSubmit: true,
      PreToolUse: ["shell", "edit"],
      PostToolUse: ["shell", "edit"],
      PostToolUseFailure: ["shell"],
    },
    when: (event, context) => {
      if (!("action" in event) || event.action.kind !== "shell") return true;
      const { text } = event.action;
      if (event.name === "PreToolUse") return rootsToKeep(text, context).length > 0;
      return mayRevert(text) || namedByCommand(context.journal).length > 0;
    },
    load: () => import("./copies.ts"),
  },
  {
    id: "undo-gaps",
    summary: "Tells you, once for each project, of files that are too large for `fable undo` to keep.",
    on: { UserPromptSubmit: true },
    level: "warn",
    load: () => import("./gaps.ts"),
  },
  {
    id: "lost-work",
    summary:
      "Tells you at Stop when a turn removed work that no commit holds, with the `fable undo` command that brings it back.",
    on: { Stop: true },
    level: "warn",
    load: () => import("./lost-work.ts"),
  },
];
