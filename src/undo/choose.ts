// Which snapshots `fable undo` has before it, and which of them it takes.
import { dirname, resolve } from "node:path";
import type { Config } from "../project/config/config.ts";
import type { Project } from "../project/project.ts";
import { snapshotDirectory } from "../project/state/folders.ts";
import { capture, captureFolder } from "../snapshots/capture.ts";
import { keptSnapshots, recordedPath } from "../snapshots/edit-records.ts";
import { enteredFrom } from "../snapshots/entered.ts";
import { findStore } from "../snapshots/location.ts";
import type { Kept } from "../snapshots/records.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { SnapshotStore } from "../snapshots/store.ts";
import { DAY } from "../system/clock.ts";
import { Failure, UsageError } from "../system/errors.ts";
import { dotGitOf, isFolder } from "../system/files.ts";
import { git } from "../system/git.ts";
import { shellQuote } from "../system/shell.ts";
import { oneLine } from "../system/wording.ts";
import { lastTold } from "./lost-work.ts";
import { type UndoPlan, UndoPlanner } from "./plan.ts";
import { stagingFolder, UNDO_CAUSE } from "./restore.ts";

export function presentOf(store: SnapshotStore, config: Config): Snapshot {
  try {
    return capture(store, config.snapshots).snapshot;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return captureFolder(store, config.snapshots).snapshot;
  }
}

function foldersAround(folder: string): string[] {
  return dirname(folder) === folder ? [] : [dirname(folder), ...foldersAround(dirname(folder))];
}

function hasWork({ incomplete, restore, unrestorable }: UndoPlan): boolean {
  return incomplete || restore.length + unrestorable.length > 0;
}

/** Whether a file that the agent wrote is missing, or back at what it was. Until then, undo takes back the whole turn. */
function hasLostEdits({ kept, restore }: UndoPlan, before: UndoPlan): boolean {
  const hadCopy = new Set(before.kept.files.map(({ path }) => path));
  const written = new Set(kept.written?.files.map(({ path }) => path)).difference(hadCopy);
  const stillChanged = new Set([...before.restore.map(({ path }) => path), ...before.created]);
  return restore.some(({ path, missingNow }) => written.has(path) && (missingNow || !stillChanged.has(path)));
}

/** The git command that returns to the snapshot's commit, if history has since been rewritten from under it. */
function wayBackTo({ root, head, branch }: Snapshot, presentBranch: string | undefined): string | undefined {
  const succeeds = (...args: string[]): boolean => git(args, { cwd: root }).status === "ok";
  if (!head || !succeeds("cat-file", "-e", head)) return undefined;
  const commit = head.slice(0, 12);
  const reference = branch ? `refs/heads/${branch}` : "HEAD";
  if (succeeds("merge-base", "--is-ancestor", head, reference)) return undefined;
  if (!branch) return `git switch --detach ${commit}`;
  // A mixed reset moves the branch and leaves the files as they are.
  if (branch === presentBranch) return `git reset ${commit}`;
  return `git branch --force ${shellQuote(branch)} ${commit}`;
}

/**
 * The snapshots that concern a project: its own, those of the repositories that its sessions entered, and its part of
 * those of a folder around it. Reading them writes nothing.
 */
export class SnapshotList {
  readonly root: string;
  /** Newest first. */
  readonly snapshots: readonly Kept[];
  readonly #stores = new Map<string, SnapshotStore>();
  readonly #planners = new Map<string, UndoPlanner>();
  readonly #around: readonly string[];

  constructor(
    project: Project,
    private readonly config: Config,
    private readonly named: readonly string[],
  ) {
    const nearest = project.gitRoot ?? project.root;
    const around = foldersAround(nearest).filter((folder) => isFolder(snapshotDirectory(folder)));
    // Without git, nothing but its snapshots marks the top of a project.
    const isTop = dotGitOf(nearest) || isFolder(findStore(nearest));
    this.root = isTop ? nearest : (around.shift() ?? nearest);
    const entered = enteredFrom(findStore(this.root)).filter(isFolder);
    this.#around = around.filter((folder) => !entered.includes(folder));
    for (const root of [this.root, ...around, ...entered])
      this.#stores.set(root, new SnapshotStore(root, DAY, "read-only"));
    this.snapshots = [...this.#stores.values()]
      .flatMap((store) => [...keptSnapshots(store)])
      .sort((a, b) => b.at - a.at);
  }

  plannerOf({ snapshot: { root } }: Kept, isWhole = false): UndoPlanner {
    const store = this.#stores.get(root) as SnapshotStore;
    const within = !isWhole && this.#around.includes(root) ? this.root : undefined;
    const planner =
      this.#planners.get(root) ?? new UndoPlanner(store, presentOf(store, this.config), this.named, within);
    this.#planners.set(root, planner);
    return planner;
  }

  /** The plans of the newest so many. */
  plans(most = Infinity): UndoPlan[] {
    return [...Map.groupBy(this.snapshots.slice(0, most), (kept) => this.plannerOf(kept))]
      .flatMap(([planner, snapshots]) => planner.plans(snapshots))
      .filter((plan) => !this.#around.includes(plan.store.root) || hasWork(plan))
      .sort((a, b) => b.kept.at - a.kept.at);
  }

  byId(id: string): UndoPlan {
    const [kept, other] = this.snapshots.filter((each) => id !== "" && each.id.startsWith(id.toLowerCase()));
    if (!kept)
      throw new Failure(
        `There is no snapshot "${oneLine(id)}" for ${this.root}. \`fable undo --list\` shows those that there are. Paths go after \`--\`.`,
      );
    if (other) throw new UsageError(`"${id}" fits both ${kept.id} and ${other.id}. Give more of it.`);
    return this.plannerOf(kept, true).plan(kept);
  }

  /** What plain `fable undo` does. */
  newest(): UndoPlan | undefined {
    const plan = this.#newestWithWork();
    return plan && this.#withTold(plan);
  }

  /** A later snapshot of a turn lacks what was lost before it, or has the agent's version of it. */
  #withTold(plan: UndoPlan): UndoPlan {
    const told = lastTold(findStore(this.root));
    if (!told || plan.kept.at > told.at) return plan;
    const restore = new Map(plan.restore.map((file) => [file.path, file]));
    for (const [id, files] of Map.groupBy(told.files, ({ id }) => id)) {
      const kept = this.snapshots.find((each) => each.id === id);
      if (!kept) continue;
      const { store, restore: differing } = this.plannerOf(kept).plan(kept);
      const paths = new Set(files.map(({ path }) => path));
      const spelled = (path: string): string => recordedPath(plan.store.root, resolve(store.root, path));
      for (const path of paths) restore.delete(spelled(path));
      for (const file of differing.filter(({ path }) => paths.has(path))) {
        const bytes = store.get(file.id);
        if (bytes) restore.set(spelled(file.path), { ...file, path: spelled(file.path), id: plan.store.keep(bytes) });
      }
    }
    return {
      ...plan,
      restore: [...restore.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
      created: plan.created.filter((path) => !restore.has(path)),
    };
  }

  /** One that only lacks files created since has nothing to bring back. */
  #newestWithWork(): UndoPlan | undefined {
    const planOf = (kept: Kept): UndoPlan => this.plannerOf(kept).plan(kept);
    for (const kept of this.snapshots) {
      const plan = planOf(kept);
      if (kept.beforeEdits && !hasLostEdits(plan, planOf(kept.beforeEdits))) continue;
      if (hasWork(plan) && !isFolder(stagingFolder(plan.store, kept.id))) return plan;
      if (!kept.cause.startsWith(UNDO_CAUSE)) continue;
      // A second undo takes back the first or finishes it, and never goes further into the past unless asked for a path.
      const begun = this.snapshots.find(({ id }) => kept.cause.endsWith(id));
      const rest = begun && planOf(begun);
      if (rest && hasWork(rest)) return rest;
      if (hasWork(plan) || this.named.length === 0) return plan;
    }
    return undefined;
  }

  /** The git command that undoes a rewrite of history, for the first of some snapshots that has one. */
  wayBack(snapshots: readonly Kept[]): string | undefined {
    const own = snapshots.filter(({ snapshot }) => snapshot.root === this.root);
    return new Map(own.map((kept) => [`${kept.snapshot.branch} ${kept.snapshot.head}`, kept]))
      .values()
      .map((kept) => wayBackTo(kept.snapshot, this.plannerOf(kept).present.branch))
      .find(Boolean);
  }
}
