import { dirname, join } from "node:path";
import { type Present, sourceModifiedSince } from "../checks/receipts/freshness.ts";
import { workTree } from "../checks/receipts/receipt.ts";
import { filesWrittenIn, reaches, withoutSideEffects } from "../checks/receipts/written.ts";
import { findProject } from "../project/project.ts";
import type { RuleContext } from "../project/rule.ts";
import { changesBetween } from "../snapshots/changes.ts";
import { needsCheck } from "../snapshots/code.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { currentSnapshot, takeSnapshot } from "../snapshots/snapshot.ts";
import { isFolder, statOf } from "../system/files.ts";
import { isWithin, realPath, temporaryDirectory } from "../system/paths.ts";
import { type Activity, activityOf, type StopEvent } from "./activity.ts";
import { filesCommitted } from "./commits.ts";

/** A working tree, with the code that the agent changed in it. */
export interface Workspace extends Present {
  /** What `tree` is compared with. */
  readonly base: string | undefined;
  /** Paths from the root. */
  readonly changed: readonly string[];
  /** Of the paths that differ from an earlier state, those that are more than the side effect of a tool. */
  significant(paths: readonly string[]): readonly string[];
}

export interface Work {
  readonly since: number;
  readonly commandFailed: boolean;
  /** The one in which the agent stands comes first, changed or not. */
  readonly workspaces: readonly Workspace[];
}

const MOST_WORKSPACES = 4;

/** Besides its own, an agent may write in another worktree or repository. One that it made in a temp folder is an experiment. */
function rootsTouched({ turn, writes, opaque }: Activity, own: string): string[] {
  const folders = new Set([...writes.map(({ path }) => dirname(path)), ...(opaque?.folders ?? [])]);
  const temp = realPath(temporaryDirectory());
  const isExperiment = (root: string): boolean =>
    isWithin(root, temp) && !isWithin(root, own) && isFolder(join(root, ".git"));
  const others = [...folders]
    .flatMap((folder) => findProject(folder).gitRoot ?? [])
    .filter((root) => !isExperiment(root));
  return [...new Set([own, turn?.snapshot?.root ?? own, ...others])].slice(0, MOST_WORKSPACES);
}

/** What differs from the start of the turn, less what git brought by a switch, pull, stash or revert. */
function changedOnDisk(snapshot: Snapshot, start: Snapshot | undefined, activity: Activity): string[] | undefined {
  const { root, tree, headTree } = snapshot;
  const paths = (from: string): string[] | undefined => changesBetween(root, from, tree)?.map(({ path }) => path);
  const differing = paths(start?.tree ?? headTree);
  if (!differing || (start && differing.length === 0)) return differing;
  const committed =
    start?.head === snapshot.head ? new Set<string>() : filesCommitted(root, activity.since, start?.head);
  if (!start) return [...new Set([...differing, ...committed])];
  const uncommitted = new Set(paths(headTree));
  const edited = new Set(activity.writes.filter((write) => write.byEditTool).map(({ path }) => path));
  return differing.filter((path) => uncommitted.has(path) || committed.has(path) || edited.has(join(root, path)));
}

/** A file is the agent's if it wrote it by name, or if it ran something opaque and nobody else claims the file. */
function agentsOwn(root: string, paths: readonly string[], activity: Activity, byTime: boolean): string[] {
  const { writes, opaque } = activity;
  const others = opaque && paths.length > 0 ? activity.writesOfOthers() : [];
  const exact = new Set(writes.map(({ path }) => path));
  const byCommand = writes.filter((write) => !write.byEditTool);
  return paths.filter((relative) => {
    const path = join(root, relative);
    if (exact.has(path) || byCommand.some((write) => reaches(write, path))) return true;
    if (!opaque || others.some((write) => write.path === path)) return false;
    return !byTime || ((statOf(path) ?? statOf(dirname(path)))?.ctimeMs ?? 0) >= opaque.since;
  });
}

function workspaceAt(root: string, event: StopEvent, activity: Activity, context: RuleContext): Workspace {
  const { project, config } = context;
  const inGit = statOf(join(root, ".git")) !== undefined;
  const snapshot = root === project.gitRoot ? currentSnapshot(context) : takeSnapshot(inGit ? root : undefined, config);
  const start = activity.turn?.snapshot?.root === root ? activity.turn.snapshot : undefined;
  const onDisk = snapshot && changedOnDisk(snapshot, start, activity);
  const modified = !inGit && activity.opaque ? sourceModifiedSince(root, activity.opaque.since) : [];
  // Without a snapshot from before the agent began, only a file's time shows that the change is not an older one.
  const byTime = !start || event.name === "SubagentStop";
  const candidates = (onDisk ?? [...filesWrittenIn(root, activity.writes), ...modified]).filter((path) =>
    needsCheck(path, config),
  );
  const own = agentsOwn(root, [...new Set(candidates)], activity, byTime);
  const base = start?.tree ?? snapshot?.headTree;
  const significant: Workspace["significant"] = (paths) =>
    snapshot ? withoutSideEffects(paths, snapshot, activity.writes) : paths;
  const changed = significant(own);
  return { root, config, tree: snapshot?.tree, base, changed, significant };
}

const found = new WeakMap<RuleContext, Work>();

/** The code that the stopping agent changed. However many rules ask, it is worked out once. */
export function workDone(event: StopEvent, context: RuleContext): Work {
  const known = found.get(context);
  if (known) return known;
  const activity = activityOf(event, context.journal);
  const own = workTree(context.project);
  const wroteNothing = activity.writes.length === 0 && !activity.opaque;
  const workspaces: Workspace[] = wroteNothing
    ? [
        {
          root: own,
          config: context.config,
          tree: undefined,
          base: undefined,
          changed: [],
          significant: (paths) => paths,
        },
      ]
    : rootsTouched(activity, own).map((root) => workspaceAt(root, event, activity, context));
  const work = { since: activity.since, commandFailed: activity.commandFailed, workspaces };
  found.set(context, work);
  return work;
}
