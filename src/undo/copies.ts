import { subjectsOf } from "../clients/action.ts";
import type { ToolCall } from "../clients/event.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { copyAside } from "../snapshots/edit-copies.ts";
import { rootsToKeep, startFrom } from "../snapshots/entered.ts";
import { namedByCommand, recordRemovals } from "./removals.ts";

const MOST_COPIED = 200;

/** A copy cannot tell an ignored file from another, so where those are not wanted, none is made. */
function copy(paths: readonly string[], when: "before" | "after", { config, project }: RuleContext): void {
  if (config.snapshots.maxIgnoredMiB > 0) copyAside(paths.slice(0, MOST_COPIED), when, project);
}

function afterCall({ action }: ToolCall, context: RuleContext): undefined {
  if (action.kind === "shell") recordRemovals(action.text, context.journal);
  copy(action.kind === "shell" ? namedByCommand(context.journal) : subjectsOf(action), "after", context);
}

export default {
  UserPromptSubmit(_event, { project, journal }) {
    startFrom(project.gitRoot ?? project.root, journal);
    return undefined;
  },
  async PreToolUse({ action }, context) {
    if (action.kind === "shell") {
      const { keepSnapshot } = await import("../snapshots/undo/keep.ts");
      for (const root of rootsToKeep(action.text, context)) keepSnapshot(context, `before ${action.text}`, root);
    } else copy(subjectsOf(action), "before", context);
    return undefined;
  },
  PostToolUse: afterCall,
  PostToolUseFailure: afterCall,
} satisfies Handlers;
