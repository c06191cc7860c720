import { join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import type { Handlers, RuleContext } from "../../project/rule.ts";
import { sessionsSince } from "../../project/state/sessions.ts";
import { notify } from "../../project/verdict.ts";
import { SECOND } from "../../system/clock.ts";
import { gitOutput } from "../../system/git.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { shellQuote } from "../../system/shell.ts";
import { counted, listedPaths } from "../../system/wording.ts";
import { changesBetween, type FileChange, readRawChanges } from "../changes.ts";
import { edits } from "../edits.ts";
import type { Snapshot } from "../shape.ts";
import { currentSnapshot, withinBudget } from "../snapshot.ts";
import { statEntry } from "../status.ts";
import { currentTurn } from "../turns.ts";
import { overwrittenPaths, type Rewrite } from "./overwritten.ts";
import { keptSnapshots } from "./records.ts";

const MOST_PATHS_IN_COMMAND = 4;

/** Uncommitted files of `start` that are now gone, empty, overwritten or back at a committed version, and not just moved. */
function vanished(start: Snapshot, now: Snapshot, edited: ReadonlySet<string>, config: Config): FileChange[] {
  const { root } = start;
  const uncommitted = new Map(changesBetween(root, start.headTree, start.tree)?.map((change) => [change.path, change]));
  if (uncommitted.size === 0) return [];
  const changes = changesBetween(root, start.tree, now.tree) ?? [];
  const movedHere = new Set(changes.map(({ after }) => after?.id));
  const stillUncommitted =
    now.headTree === start.headTree
      ? undefined
      : new Set(changesBetween(root, now.headTree, now.tree)?.map(({ path }) => path));
  const gone = new Set<string>();
  const rewrites: Rewrite[] = [];
  for (const { path, before, after } of changes) {
    const committed = uncommitted.get(path)?.before?.id;
    if (!uncommitted.has(path) || !before || before.id === committed || movedHere.has(before.id)) continue;
    // The edit tools can revert or empty a file, but never delete one.
    if (after && edited.has(path)) continue;
    const onDisk = statEntry(join(root, path));
    if (after ? after.id === committed || onDisk?.size === 0 || stillUncommitted?.has(path) === false : !onDisk)
      gone.add(path);
    else if (after) rewrites.push({ path, committed, work: before.id, now: after.id });
  }
  const overwritten =
    rewrites.length > 0 ? withinBudget(root, config, (store) => overwrittenPaths(store, rewrites)) : [];
  return changes.filter(({ path }) => gone.has(path) || overwritten?.includes(path));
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

function lostPaths(start: Snapshot, now: Snapshot, since: number, { journal, config }: RuleContext): string[] {
  // What another session's edit tools did is no more a loss than what this one's did.
  const journals = [journal, ...sessionsSince(since).map((session) => session.journal)];
  const edited = new Set(
    journals.flatMap((each) => each.since(edits, since)).map(({ path }) => portableRelative(start.root, path)),
  );
  const candidates = vanished(start, now, edited, config);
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

function wayToRestore(lost: readonly string[], undoId: string, root: string, cwd: string): string {
  const skipped = new Set(keptSnapshots(root).find(({ id }) => id === undoId)?.skipped);
  const stored = lost.filter((path) => !skipped.has(path));
  if (stored.length === 0)
    return "It was too large for a snapshot (snapshots.maxFileMiB), so undo cannot bring it back.";
  // Named paths keep the rest of the turn's work, but are read from the folder that the user stands in.
  const named = stored.length <= MOST_PATHS_IN_COMMAND && isWithin(root, cwd) ? ["--", ...stored.map(shellQuote)] : [];
  return `To bring it back: ${["fable undo", undoId, ...named].join(" ")}`;
}

export default {
  Stop(_event, context) {
    const turn = currentTurn(context.journal);
    if (!turn?.snapshot || !turn.undoId || turn.snapshot.root !== context.project.gitRoot) return undefined;
    const now = currentSnapshot(context);
    if (!now || now.tree === turn.snapshot.tree) return undefined;
    const lost = lostPaths(turn.snapshot, now, turn.at, context);
    if (lost.length === 0 || !context.journal.firstTime(`lost ${turn.undoId} ${lost.join("\0")}`)) return undefined;
    const fact = `This turn removed uncommitted work in ${counted(lost.length, "file")} (${listedPaths(lost, 3)}).`;
    return notify(`${fact} ${wayToRestore(lost, turn.undoId, now.root, context.project.cwd)}`);
  },
} satisfies Handlers;
