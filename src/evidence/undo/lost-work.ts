import { join } from "node:path";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { notify } from "../../project/verdict.ts";
import { SECOND } from "../../system/clock.ts";
import { gitOutput } from "../../system/git.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { shellQuote } from "../../system/shell.ts";
import { counted, listed } from "../../system/wording.ts";
import { edits } from "../edits.ts";
import { changesBetween, type FileChange, readRawChanges } from "../snapshots/changes.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { currentSnapshot } from "../snapshots/snapshot.ts";
import { statEntry } from "../snapshots/status.ts";
import { currentTurn } from "../turns.ts";

const MOST_PATHS_IN_COMMAND = 4;

/** Uncommitted files of `start` that are now gone, empty, or back at a committed version, and were not just moved. */
function vanished(start: Snapshot, now: Snapshot): FileChange[] {
  const { root } = start;
  const uncommitted = new Map(changesBetween(root, start.headTree, start.tree)?.map((change) => [change.path, change]));
  if (uncommitted.size === 0) return [];
  const changes = changesBetween(root, start.tree, now.tree) ?? [];
  const movedHere = new Set(changes.map(({ after }) => after?.id));
  const stillUncommitted =
    now.headTree === start.headTree
      ? undefined
      : new Set(changesBetween(root, now.headTree, now.tree)?.map(({ path }) => path));
  return changes.filter(({ path, before, after }) => {
    const work = uncommitted.get(path);
    if (!work || !before || before.id === work.before?.id || movedHere.has(before.id)) return false;
    const onDisk = statEntry(join(root, path));
    if (!after) return !onDisk;
    return after.id === work.before?.id || onDisk?.size === 0 || stillUncommitted?.has(path) === false;
  });
}

/** What the commits and stashes made since a time hold, in the repository and its submodules. */
function savedSince(root: string, time: number, startHead?: string): FileChange[] {
  const since = `--since=${new Date(time - SECOND).toISOString()}`;
  const stashes =
    gitOutput(["log", "-g", "--format=%H", "--ignore-missing", "refs/stash"], { cwd: root })?.split("\n") ?? [];
  const revisions = [...stashes.filter(Boolean).slice(0, 50), ...(startHead ? [`^${startHead}`] : [])];
  const format = ["--format=", "--raw", "-z", "-m", "--root", "--no-abbrev", "--no-renames", "--no-show-signature"];
  const own = readRawChanges(
    gitOutput(["log", "--all", since, ...format, "--ignore-missing", ...revisions, "--"], { cwd: root }) ?? "",
  );
  const inner = submodulePaths(root).flatMap((folder) =>
    savedSince(join(root, folder), time).map((change) => ({ ...change, path: `${folder}/${change.path}` })),
  );
  return [...own, ...inner];
}

function lostPaths(start: Snapshot, now: Snapshot, since: number, { journal }: RuleContext): string[] {
  const edited = new Set(journal.since(edits, since).map(({ path }) => portableRelative(start.root, path)));
  // The edit tools can revert or empty a file, but never delete one.
  const candidates = vanished(start, now).filter(({ path, after }) => !after || !edited.has(path));
  if (candidates.length === 0) return [];
  const saved = savedSince(start.root, since, start.head);
  const savedIds = new Set(saved.map(({ after }) => after?.id));
  const committedAsItIs = new Set(saved.map(({ path, after }) => after && `${after.id} ${path}`));
  const savedPaths = new Set(saved.filter(({ after }) => after).map(({ path }) => path));
  const isSafe = ({ path, before, after }: FileChange): boolean =>
    savedIds.has(before?.id) ||
    committedAsItIs.has(`${after?.id} ${path}`) ||
    (edited.has(path) && savedPaths.has(path));
  return candidates.filter((change) => !isSafe(change)).map(({ path }) => path);
}

export default {
  Stop(_event, context) {
    const turn = currentTurn(context.journal);
    if (!turn?.snapshot || !turn.undoId || turn.snapshot.root !== context.project.gitRoot) return undefined;
    const now = currentSnapshot(context);
    if (!now || now.tree === turn.snapshot.tree) return undefined;
    const lost = lostPaths(turn.snapshot, now, turn.at, context);
    if (lost.length === 0 || !context.journal.firstTime(`lost ${turn.undoId} ${lost.join("\0")}`)) return undefined;
    // Named paths keep the rest of the turn's work, but are read from the folder that the user stands in.
    const nameable = lost.length <= MOST_PATHS_IN_COMMAND && isWithin(now.root, context.project.cwd);
    const command = ["fable undo", turn.undoId, ...(nameable ? ["--", ...lost.map(shellQuote)] : [])].join(" ");
    return notify(
      `This turn removed uncommitted work in ${counted(lost.length, "file")} (${listed(lost, 3)}). To bring it back: ${command}`,
    );
  },
} satisfies Handlers;
