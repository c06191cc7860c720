import { dirname, join } from "node:path";
import { type Present, sourceModifiedSince, withLogic, withoutScratch } from "../checks/receipts/freshness.ts";
import { workTree } from "../checks/receipts/receipt.ts";
import { filesWrittenIn, reaches, withoutSideEffects } from "../checks/receipts/written.ts";
import { findProject } from "../project/project.ts";
import type { RuleContext } from "../project/rule.ts";
import type { Journal } from "../project/state/journal.ts";
import { changesBetween } from "../snapshots/changes.ts";
import { needsCheck } from "../snapshots/code.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { currentSnapshot, takeSnapshot } from "../snapshots/snapshot.ts";
import { SECOND } from "../system/clock.ts";
import { isFolder, statOf } from "../system/files.ts";
import { gitOutput, nulFields } from "../system/git.ts";
import { isWithin, realPath, temporaryDirectory } from "../system/paths.ts";
import { type Actions, type Activity, activityOf, type Call, type StopEvent } from "./activity.ts";

/** A working tree, with the code that the agent changed in it. */
export interface Workspace extends Present {
  /** What `tree` is compared with. */
  readonly base: string | undefined;
  /** Paths from the root. */
  readonly changed: readonly string[];
  /** Those of these that must be tried: the ones whose logic changed or, under `gate.strict`, all. It reads the files. */
  toTry(paths: readonly string[]): readonly string[];
  /** When the agent last changed one of them. */
  changedAt(path: string): number;
  /** Of the paths that differ from an earlier state, those that are more than the side effect of a tool. */
  significant(paths: readonly string[]): readonly string[];
}

export interface Work extends Activity {
  /** The one in which the agent stands comes first, changed or not. */
  readonly workspaces: readonly Workspace[];
}

const MOST_WORKSPACES = 4;
const MOST_MOVES = "200";

/** Besides its own, an agent may write in another worktree or repository. One that it made in a temp folder is an experiment. */
function rootsTouched({ turn, writes, calls }: Activity, own: string): string[] {
  const folders = new Set([
    ...writes.map(({ path }) => dirname(path)),
    ...calls.filter(({ opaque }) => opaque).map(({ cwd }) => cwd),
  ]);
  const temp = realPath(temporaryDirectory());
  const isExperiment = (root: string): boolean =>
    isWithin(root, temp) && !isWithin(root, own) && isFolder(join(root, ".git"));
  const others = [...folders]
    .flatMap((folder) => findProject(folder).gitRoot ?? [])
    .filter((root) => !isExperiment(root));
  return [...new Set([own, turn?.snapshot?.root ?? own, ...others])].slice(0, MOST_WORKSPACES);
}

/** The files in the commits that were made since a time, as against pulled or checked out. The reflog knows. */
function filesCommitted(cwd: string, since: number, headThen: string | undefined): Set<string> {
  const reflog = ["reflog", "show", "-n", MOST_MOVES, "--no-show-signature", "--date=unix", "--format=%H %gd %gs"];
  const second = Math.floor(since / SECOND);
  let input = "";
  for (const line of gitOutput(reflog, { cwd })?.split("\n") ?? []) {
    const [, id = "", time, action = ""] = /^(\w+) \S*\{(\d+)\} (.*)/.exec(line) ?? [];
    // Its times are whole seconds, so within the first second only the commit that was checked out marks the start.
    if (!(Number(time) > second || (Number(time) === second && id !== headThen))) break;
    if (/^commit(?: \((?:amend|initial)\))?:/.test(action)) input += `${id}\n`;
  }
  const files = ["diff-tree", "--stdin", "-r", "--root", "--no-commit-id", "--name-only", "--no-renames", "-z"];
  return new Set(input === "" ? [] : nulFields(gitOutput(files, { cwd, input }) ?? ""));
}

/** What differs from the start of the turn, less scratch files and what git brought by a switch, pull, stash or revert. */
function changedOnDisk(
  now: Snapshot,
  start: Snapshot | undefined,
  activity: Activity,
  journal: Journal,
): string[] | undefined {
  const { root, tree, headTree } = now;
  const differing = withoutScratch(root, start?.tree ?? headTree, tree, journal);
  if (!differing || (start && differing.length === 0)) return differing;
  const committed = start?.head === now.head ? new Set<string>() : filesCommitted(root, activity.since, start?.head);
  if (!start) return [...new Set([...differing, ...committed])];
  const edited = new Set(activity.writes.filter((write) => write.byEditTool).map(({ path }) => path));
  const isAccountedFor = (path: string): boolean => committed.has(path) || edited.has(join(root, path));
  if (differing.every(isAccountedFor)) return differing;
  const uncommitted = new Set(changesBetween(root, headTree, tree)?.map(({ path }) => path));
  return differing.filter((path) => uncommitted.has(path) || isAccountedFor(path));
}

/** A deleted file leaves its time on the nearest folder that remains. */
function timeOfChange(path: string): number {
  return statOf(path)?.ctimeMs ?? (dirname(path) === path ? 0 : timeOfChange(dirname(path)));
}

/**
 * When the agent last changed each of these files, for those that it did. A file is the agent's if it wrote it by name,
 * or if the file changed while a command of its own ran that can write anything, and nobody else was at it.
 */
function agentsOwn(root: string, paths: readonly string[], activity: Activity, strict: boolean): Map<string, number> {
  const opaqueCalls = ({ calls }: Actions): Call[] => calls.filter(({ opaque }) => opaque);
  const own = opaqueCalls(activity);
  const others = own.length > 0 && paths.length > 0 ? activity.others() : { writes: [], calls: [] };
  const rivals = opaqueCalls(others).filter(({ cwd }) => isWithin(cwd, root));
  const byName = new Map(activity.writes.toSorted((a, b) => a.at - b.at).map(({ path, at }) => [path, at]));
  const byCommand = activity.writes.filter((write) => !write.byEditTool);
  const times = new Map<string, number>();
  for (const relative of paths) {
    const path = join(root, relative);
    const named = byName.get(path) ?? byCommand.findLast((write) => reaches(write, path))?.at;
    const time = timeOfChange(path);
    const ranThen = ({ from, at }: Call): boolean => from <= time && time <= at;
    // A command can go on in the background. Where nobody is watching, nobody else is editing either.
    const call = own.find(ranThen) ?? (strict ? own.findLast(({ from }) => from <= time) : undefined);
    const isContested = (): boolean => rivals.some(ranThen) || others.writes.some((write) => write.path === path);
    // A command does not try what it wrote unseen, as a codemod does not.
    if (call && call.at !== named && (named !== undefined || !isContested())) times.set(relative, call.at + 1);
    else if (named !== undefined) times.set(relative, named);
  }
  return times;
}

function workspaceAt(root: string, activity: Activity, context: RuleContext): Workspace {
  const { project, config, journal } = context;
  const inGit = statOf(join(root, ".git")) !== undefined;
  const start = activity.turn?.snapshot?.root === root ? activity.turn.snapshot : undefined;
  // A folder without git has only its earlier snapshot to be compared with.
  const snapshot =
    root === project.gitRoot ? currentSnapshot(context) : takeSnapshot(inGit || start ? root : undefined, config);
  const firstOpaque = activity.calls.find(({ opaque }) => opaque);
  const candidates = (snapshot && changedOnDisk(snapshot, start, activity, journal)) ?? [
    ...filesWrittenIn(root, activity.writes),
    ...(!inGit && firstOpaque ? sourceModifiedSince(root, firstOpaque.from) : []),
  ];
  const code = [...new Set(candidates)].filter((path) => needsCheck(path, config));
  const times = agentsOwn(root, code, activity, config.gate.strict);
  const significant: Workspace["significant"] = (paths) =>
    snapshot ? withoutSideEffects(paths, snapshot, activity.writes) : paths;
  const present = { root, config, tree: snapshot?.tree };
  const base = start?.tree ?? snapshot?.headTree;
  const changed = significant([...times.keys()]);
  // Met midway, a change that has been committed since has nothing to be compared with.
  const toTry: Workspace["toTry"] = (paths) =>
    config.gate.strict ? paths : withLogic(paths, { tree: start?.tree }, present);
  return { ...present, base, changed, toTry, changedAt: (path) => times.get(path) ?? 0, significant };
}

/** Most turns write nothing, and need a snapshot only if their message makes a claim. */
function untouched(root: string, context: RuleContext): Workspace {
  return {
    root,
    config: context.config,
    get tree() {
      return currentSnapshot(context)?.tree;
    },
    base: undefined,
    changed: [],
    toTry: () => [],
    changedAt: () => 0,
    significant(paths) {
      const snapshot = currentSnapshot(context);
      return snapshot ? withoutSideEffects(paths, snapshot, []) : paths;
    },
  };
}

const found = new WeakMap<RuleContext, Work>();

/** The code that the stopping agent changed. However many rules ask, it is worked out once. */
export function workDone(event: StopEvent, context: RuleContext): Work {
  const known = found.get(context);
  if (known) return known;
  const activity = activityOf(event, context.journal);
  const own = workTree(context.project);
  const mayHaveWritten = activity.writes.length > 0 || activity.calls.some(({ opaque }) => opaque);
  const workspaces = mayHaveWritten
    ? rootsTouched(activity, own).map((root) => workspaceAt(root, activity, context))
    : [untouched(own, context)];
  const work = { ...activity, workspaces };
  found.set(context, work);
  return work;
}
