import { type ShellCall, subjectsOf } from "../clients/action.ts";
import type { ToolCall } from "../clients/event.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { copyAside } from "../snapshots/edit-copies.ts";
import { cleans, repositoriesIn, rootsToKeep, startFrom } from "../snapshots/entered.ts";
import { linkStatOf } from "../system/files.ts";
import { mayRevert, namedByCommand, removals } from "./removals.ts";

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

async function recordRemovals(call: ShellCall, { project, journal }: RuleContext): Promise<void> {
  const reverted = mayRevert(call.text)
    ? await (await import("../programs/writes.ts")).revertedFiles(call, project.cwd)
    : [];
  const paths = namedByCommand(journal).filter((path) => !linkStatOf(path));
  if (paths.length + reverted.length > 0) journal.append(removals, { paths, reverted });
}

async function afterCall({ action }: ToolCall, context: RuleContext): Promise<undefined> {
  if (action.kind === "shell") await recordRemovals(action, context);
  copy(action.kind === "shell" ? namedByCommand(context.journal) : subjectsOf(action), "after", context);
}

export default {
  async UserPromptSubmit(_event, context) {
    const { project, journal } = context;
    startFrom(project.gitRoot ?? project.root, journal);
    const { keepSnapshot } = await import("../snapshots/keep.ts");
    for (const root of project.gitRoot ? [] : repositoriesIn(project.root))
      keepSnapshot(context, "start of a turn", root);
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
