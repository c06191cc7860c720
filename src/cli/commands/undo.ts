import { basename, dirname, join, resolve } from "node:path";
import { capture } from "../../snapshots/capture.ts";
import { diffBetween } from "../../snapshots/changes.ts";
import { SnapshotStore } from "../../snapshots/store.ts";
import { newestPlan, planById } from "../../snapshots/undo/choose.ts";
import { firstWayBack } from "../../snapshots/undo/history.ts";
import { type UndoPlan, UndoPlanner } from "../../snapshots/undo/plan.ts";
import { type Kept, keptSnapshots } from "../../snapshots/undo/records.ts";
import { gatherContents, restoreFiles } from "../../snapshots/undo/restore.ts";
import { DAY } from "../../system/clock.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { isWithin, portableRelative, realPath } from "../../system/paths.ts";
import { counted, oneLine, printable } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { confirm, hasTerminal, print, printJson, talk } from "../kit/output.ts";
import { outcome, planJson, preview, snapshotTable } from "../views/undo.ts";

function repositoryPath(typed: string, root: string): string {
  // The last part is not resolved: a symlink is restored as itself.
  const path = join(realPath(dirname(resolve(typed))), basename(resolve(typed)));
  if (!isWithin(path, root))
    throw new UsageError(`${oneLine(typed)} is outside ${root}, which is all that snapshots cover.`);
  return portableRelative(root, path);
}

function list(planner: UndoPlanner, root: string, json: boolean): number {
  const plans = [...keptSnapshots(root)].map((kept) => planner.plan(kept));
  if (json) printJson({ snapshots: plans.map(planJson) });
  else if (plans.length > 0) print(snapshotTable(plans));
  else talk.info("No snapshots yet. The hooks take one at each prompt and before a risky command.");
  return 0;
}

function printDiff({ kept }: UndoPlan, presentTree: string, paths: readonly string[]): void {
  const options = { format: ["-p", "--diff-filter=d"], paths: paths.filter(Boolean), budgetMs: DAY };
  const diff = diffBetween(kept.snapshot.root, presentTree, kept.snapshot.tree, options)?.toString();
  if (diff) print(`\n${printable(diff).trimEnd()}`);
}

async function agreed(plan: UndoPlan, sawPreview: boolean): Promise<boolean> {
  if (!hasTerminal())
    throw new UsageError("Nothing was written. There is no terminal to ask on: add --yes to restore.");
  if (!sawPreview) talk.info(preview(plan));
  return confirm(`Restore ${counted(plan.restore.length, "file")}?`);
}

/** An amend changes no file, so its snapshot is among the newer ones that the choice of a plan passed over. */
function passedOver(plan: UndoPlan | undefined, root: string): Kept[] {
  return [...keptSnapshots(root)].filter(({ at }) => at > (plan?.kept.at ?? 0));
}

function warnOfOtherBranch({ kept, restore }: UndoPlan, presentBranch: string | undefined): void {
  const { branch } = kept.snapshot;
  if (branch && branch !== presentBranch && restore.length > 0)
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
    "dry-run": { type: "boolean", description: "Print the diff and write nothing" },
    yes: { type: "boolean", alias: "y", description: "Do not ask" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const { project, config } = await openProject();
    const root = project.gitRoot;
    if (!root) throw new Failure(`${project.cwd} is not in a git repository, and snapshots are taken only there.`);
    const { id } = args;
    const paths = args.path.map((typed) => repositoryPath(typed, root));
    const store = new SnapshotStore(root, DAY);
    const present = capture(store, config.snapshots.maxFileMiB);
    const planner = new UndoPlanner(store, present.tree, paths);
    if (args.list) return list(planner, root, args.json);

    const plan = id === undefined ? newestPlan(planner, root) : planById(planner, root, id);
    const history = [...(plan ? [plan.kept] : []), ...(id === undefined ? passedOver(plan, root) : [])];
    const wayBack = firstWayBack(history, present.branch);
    const writes = !args["dry-run"] && Boolean(plan?.restore.length);
    let undoneBy: string | undefined;
    if (plan) {
      const contents = gatherContents(new SnapshotStore(root, DAY, "on"), plan, paths);
      if (!args.json) print(preview(plan));
      warnOfOtherBranch(plan, present.branch);
      if (args["dry-run"] && !args.json) printDiff(plan, present.tree, paths);
      const sawPreview = !args.json && process.stdout.isTTY === true;
      if (writes && (args.yes || (await agreed(plan, sawPreview))))
        undoneBy = restoreFiles(store, plan, contents, config).id;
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
