import type { Handlers } from "../project/rule.ts";
import { projectJournal } from "../project/state/journal.ts";
import { notify } from "../project/verdict.ts";
import { keptBy } from "../snapshots/undo/keep.ts";
import { listed } from "../system/wording.ts";
import { isOutput } from "./losses.ts";

export default {
  UserPromptSubmit(_event, context) {
    const { project, config } = context;
    const root = project.gitRoot ?? project.root;
    const gaps =
      keptBy(context)
        .get(root)
        ?.tooLarge.filter((path) => !isOutput(path)) ?? [];
    const byFolder = Map.groupBy(gaps, (path) => path.slice(0, path.indexOf("/") + 1));
    const journal = projectJournal(root);
    const untold = [...byFolder].filter(([folder]) => journal.firstTime(`too large in ${folder}`));
    if (untold.length === 0 || config.snapshots.maxIgnoredMiB === 0) return undefined;
    const names = untold.flatMap(([folder, paths]) => (folder && paths.length > 1 ? `parts of ${folder}` : paths));
    return notify(
      `\`fable undo\` has no copy of what is too large or too many: ${listed(names)}. ` +
        "The rest is kept. The limits are snapshots.maxFileMiB and snapshots.maxIgnoredMiB.",
    );
  },
} satisfies Handlers;
