import { basename, dirname, join, resolve } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { capture } from "../../snapshots/capture.ts";
import { withinBudget } from "../../snapshots/snapshot.ts";
import { UsageError } from "../../system/errors.ts";
import { realPath } from "../../system/paths.ts";
import { counted, oneLine, printable } from "../../system/wording.ts";
import { SnapshotList } from "../../undo/choose.ts";
import { gatherContents, withoutFiltered } from "../../undo/contents.ts";
import type { UndoPlan } from "../../undo/plan.ts";
import { restoreFiles } from "../../undo/restore.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { confirm, hasTerminal, print, printJson, talk } from "../kit/output.ts";
import { outcome, planJson, preview, snapshotTable } from "./undo-output.ts";

const MOST_PATHS_IN_DIFF = 200;
/** Older rows of the list do not say what has changed since. */
const MOST_COMPARED = 100;

function list(snapshots: SnapshotList, json: boolean, limit = Infinity): number {
  const plans = snapshots.plans(json ? limit : Math.min(limit, MOST_COMPARED));
  const older = snapshots.snapshots
    .slice(MOST_COMPARED, limit)
    .filter(({ snapshot }) => snapshot.root === snapshots.root);
  if (json) printJson({ snapshots: plans.map(planJson) });
  else if (plans.length + older.length > 0) print(snapshotTable(plans, older, snapshots.root));
  else talk.info("No snapshots yet. The hooks take one at each prompt and before a risky command.");
  return 0;
}

/** Ignored files are in neither tree, so their secrets stay off the screen. */
function printDiff({ kept, store, restore }: UndoPlan, config: Config): void {
  const paths = restore.map(({ path }) => path).filter((path) => resolve(store.root, path) !== path);
  if (paths.length === 0 || kept.beforeEdits) return;
  const diff = withinBudget(store.root, config, (writable) => {
    const trees = [capture(writable, config.snapshots).snapshot.tree, kept.snapshot.tree];
    const format = ["-p", "--no-renames", "--no-color", "--diff-filter=d", "--end-of-options"];
    return writable.git(["diff-tree", ...format, ...trees, "--", ...paths.slice(0, MOST_PATHS_IN_DIFF)]).stdout;
  });
  if (diff) print(`\n${printable(diff).trimEnd()}`);
}

async function agreed(plan: UndoPlan, root: string, sawPreview: boolean): Promise<boolean> {
  if (!hasTerminal())
    throw new UsageError("Nothing was written. There is no terminal to ask on: add --yes to restore.");
  if (!sawPreview) talk.info(preview(plan, root));
  return confirm(`Restore ${counted(plan.restore.length, "file")}?`);
}

function warnOfOtherBranch({ kept, restore }: UndoPlan, snapshots: SnapshotList): void {
  const { branch } = kept.snapshot;
  if (branch && restore.length > 0 && branch !== snapshots.plannerOf(kept).present.branch)
    talk.warn(`This snapshot was taken on the branch ${oneLine(branch)}, which is no longer checked out.`);
}

export default defineCommand({
  meta: {
    description: "Bring files back from a snapshot",
    details:
      "It previews and asks, and takes a snapshot first, so an undo can be undone. Files created since are left alone, and HEAD and the index are never touched. Exits 1 if a file could not be restored.",
    examples: ["fable undo", "fable undo --list", "fable undo 3f9c2ab --yes -- src/app.ts"],
  },
  args: {
    id: {
      type: "positional",
      description: "From --list. By default, the newest snapshot with something to bring back",
      required: false,
    },
    path: { type: "positional", afterDashes: true, required: false, description: "Only these files or folders" },
    list: { type: "boolean", description: "Show the snapshots and what has changed since each" },
    limit: { type: "string", valueHint: "N", number: { whole: true }, description: "With --list, only the newest N" },
    "dry-run": { type: "boolean", description: "Print the diff and write nothing" },
    yes: { type: "boolean", alias: "y", description: "Do not ask" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const { project, config } = await openProject();
    // The last part is not resolved: a symlink is restored as itself.
    const paths = args.path.map((typed) => join(realPath(dirname(resolve(typed))), basename(resolve(typed))));
    const snapshots = new SnapshotList(project, config, paths);
    if (args.list) return list(snapshots, args.json, args.limit);

    const chosen = args.id === undefined ? snapshots.newest() : snapshots.byId(args.id);
    const plan = chosen && withoutFiltered(chosen);
    // An amend changes no file, so its snapshot is among the newer ones that the choice passed over.
    const passedOver = args.id === undefined ? snapshots.snapshots.filter(({ at }) => at > (plan?.kept.at ?? 0)) : [];
    const wayBack = snapshots.wayBack([...(plan ? [plan.kept] : []), ...passedOver]);
    const writes = !args["dry-run"] && Boolean(plan?.restore.length);
    let undoneBy: string | undefined;
    if (plan) {
      const contents = gatherContents(plan, paths.length > 0);
      if (!args.json) print(preview(plan, snapshots.root));
      warnOfOtherBranch(plan, snapshots);
      if (args["dry-run"] && !args.json) printDiff(plan, config);
      const sawPreview = !args.json && process.stdout.isTTY === true;
      if (writes && (args.yes || (await agreed(plan, snapshots.root, sawPreview))))
        undoneBy = restoreFiles(plan, contents, config);
      else if (writes) talk.info("Nothing was written.");
    }
    if (args.json)
      printJson({ snapshot: plan ? planJson(plan) : null, undoneBy: undoneBy ?? null, gitCommand: wayBack ?? null });
    else {
      const said = outcome(plan, undoneBy, args.path);
      if (said) print(said);
      if (wayBack) print(`History was rewritten since. HEAD was not moved; to return to the old commit: ${wayBack}`);
    }
    const nothingFound = !plan && !wayBack;
    return nothingFound || (writes && !undoneBy) || plan?.unrestorable.length ? 1 : 0;
  },
});
