import { subjectsOf } from "../clients/action.ts";
import type { ToolCall } from "../clients/event.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { copyAside } from "../snapshots/edit-copies.ts";
import { cleans, rootsToKeep, startFrom } from "../snapshots/entered.ts";
import { namedByCommand, recordRemovals } from "./removals.ts";

const MOST_COPIED = 200;

/** A copy cannot tell an ignored file from another, so where those are not wanted, none is made. */
function copy(paths: readonly string[], when: "before" | "after", { config, project }: RuleContext): void {
  if (config.snapshots.maxIgnoredMiB > 0) copyAside(paths.slice(0, MOST_COPIED), when, project);
}

/** A large database changes too often to be copied at each prompt, but is worth it before a task that may remove it. */
function withLargeFiles(context: RuleContext): RuleContext {
  const { snapshots } = context.config;
  const maxFileMiB = Math.max(snapshots.maxFileMiB, snapshots.maxIgnoredMiB);
  return { ...context, config: { ...context.config, snapshots: { ...snapshots, maxFileMiB } } };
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
      const { keepSnapshot } = await import("../snapshots/keep.ts");
      const keeping = cleans(action.text) ? withLargeFiles(context) : context;
      for (const root of rootsToKeep(action.text, context)) keepSnapshot(keeping, `before ${action.text}`, root);
    } else copy(subjectsOf(action), "before", context);
    return undefined;
  },
  PostToolUse: afterCall,
  PostToolUseFailure: afterCall,
} satisfies Handlers;
