import { join } from "node:path";
import { isOutput } from "../guard/losses/disposable.ts";
import type { Handlers } from "../project/rule.ts";
import { projectJournal } from "../project/state/journal.ts";
import { notify } from "../project/verdict.ts";
import { statEntry } from "../snapshots/files.ts";
import { keptBy } from "../snapshots/keep.ts";
import { listed } from "../system/wording.ts";

export default {
  UserPromptSubmit(_event, context) {
    const { project, config } = context;
    const root = project.gitRoot ?? project.root;
    const uncopied = config.snapshots.maxIgnoredMiB > 0 ? (keptBy(context).get(root)?.uncopied ?? []) : [];
    const isExecutable = (path: string): boolean => ((statEntry(join(root, path))?.mode ?? 0) & 0o100) !== 0;
    const gaps = uncopied.filter((path) => !isOutput(path, { executable: !path.includes(".") && isExecutable(path) }));
    const byFolder = Map.groupBy(gaps, (path) => path.slice(0, path.indexOf("/") + 1));
    const untold = [...byFolder].filter(([folder]) => projectJournal(root).firstTime(`no copy in ${folder}`));
    if (untold.length === 0) return undefined;
    const names = untold.flatMap(([folder, paths]) => (folder && paths.length > 1 ? `parts of ${folder}` : paths));
    return notify(
      `\`fable undo\` has no copy of ${listed(names)}: too large, too many or unreadable. The rest is kept. ` +
        "The limits are the snapshots keys of `fable config list`.",
    );
  },
} satisfies Handlers;
