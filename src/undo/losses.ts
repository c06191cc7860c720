// Of the files that differ from a snapshot, those whose work is really gone: not changed further, moved or committed.
import { readFileSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import { reaches, type Write } from "../checks/receipts/written.ts";
import { isOutput, isTransient } from "../guard/losses/disposable.ts";
import { changesBetween, type FileChange, readRawChanges } from "../snapshots/changes.ts";
import { statEntry } from "../snapshots/files.ts";
import type { Kept } from "../snapshots/records.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { filesAt, type TreeEntry, treeOf } from "../snapshots/trees.ts";
import { SECOND } from "../system/clock.ts";
import { gitOutput } from "../system/git.ts";
import { submodulePaths } from "../system/git-layout.ts";
import { isWithin } from "../system/paths.ts";
import { asText, hasHalfTheLines, hasNoWordLeft, LARGEST_TEXT } from "./likeness.ts";
import { TOO_LARGE, type UndoPlan } from "./plan.ts";

export interface Loss {
  /** The snapshot that has the work. */
  readonly kept: Kept;
  /** As the snapshot spells it. */
  readonly path: string;
  readonly absolute: string;
  /** Undefined for a file that was too large for a copy. */
  readonly id: string | undefined;
  /** An edit tool changed a file that git shows. That is there for the user to see, and no loss. */
  readonly isPlainEdit?: boolean;
  /** The stash that has it now. */
  readonly stash?: string;
}

/** What happened between a snapshot and now. */
interface Since {
  readonly time: number;
  readonly present: Snapshot;
  /** By any session: what another's edit tools did is no more a loss than what this one's did. */
  readonly writes: readonly Write[];
}

const MOST_COMPARED = 200;
/** Plans and memories, which an agent rewrites as it sees fit. */
const AGENT_NOTES = /(?:^|[/\\])\.[\w-]+[/\\].+\.md$/;

function bytesOnDisk(path: string, largest = LARGEST_TEXT): Buffer | undefined {
  try {
    return (statEntry(path)?.size ?? Infinity) <= largest ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The copies in a plan that are now missing, empty, written over or back at a committed version. */
function vanished(plan: UndoPlan, { present, writes }: Since): Loss[] {
  const { store, kept } = plan;
  const { root, tree, headTree } = kept.snapshot;
  const tooLarge = plan.unrestorable.filter(({ reason }) => reason === TOO_LARGE);
  const files = [
    ...plan.restore.filter(({ source }) => source === "copy"),
    ...tooLarge.map(({ path }) => ({ path, id: undefined, executable: false })),
  ];
  if (files.length === 0) return [];
  const paths = files.map(({ path }) => path).filter((path) => !isAbsolute(path));
  const versionsIn = (id: string): Map<string, TreeEntry> => filesAt(store, treeOf(store, id), paths);
  const [then, now, committed] = [versionsIn(tree), versionsIn(present.tree), versionsIn(headTree)];
  const isAgents = kept.beforeEdits !== undefined;
  const lastEdits = new Map(writes.filter(({ byEditTool }) => byEditTool).map(({ path, at }) => [path, at]));

  return files.flatMap(({ path, id, executable }, at): Loss[] => {
    const absolute = resolve(root, path);
    const isIgnored = !isAgents && !then.has(path) && !now.has(path);
    // Such as a file behind a filter, which has a copy even while it is as it was committed.
    const isAsCommitted = !isAgents && then.has(path) && then.get(path)?.id === committed.get(path)?.id;
    const mayBeOutput = !lastEdits.has(absolute) && (isIgnored || isAgents || !store.inGit);
    const isMade = mayBeOutput
      ? isOutput(path, { executable, isIgnored })
      : !committed.has(path) && !lastEdits.has(absolute) && isTransient(path);
    if (isAsCommitted || isMade) return [];
    const onDisk = statEntry(absolute);
    const isPlainEdit = onDisk && store.inGit && !isIgnored && !isAgents && lastEdits.has(absolute);
    const loss = [{ kept, path, absolute, id, isPlainEdit }];
    if (!onDisk?.size || (now.has(path) && now.get(path)?.id === committed.get(path)?.id)) return loss;
    // A file that is new since the snapshot has no earlier work in it.
    if (!id || at > MOST_COMPARED || AGENT_NOTES.test(path) || !(isIgnored || isAgents || then.has(path))) return [];
    const [work, text] = [asText(store.get(id)), asText(bytesOnDisk(absolute))];
    if (work === undefined || text === undefined) return [];
    // The values in a file of secrets are no words, so there whole lines count.
    if (isIgnored) return hasHalfTheLines(work, text) ? [] : loss;
    const base = committed.get(path)?.id;
    return hasNoWordLeft(work, base && asText(store.get(base)), text) ? loss : [];
  });
}

/** Where a command that named this file, or a folder around it, may have put it. */
function destinationsOf(path: string, writes: readonly Write[]): string[] {
  return writes
    .filter((source) => !source.byEditTool && reaches(source, path))
    .flatMap((source) => {
      const rest = isWithin(path, source.path) ? relative(source.path, path) : basename(path);
      const others = writes.filter(({ at, path }) => at === source.at && path !== source.path);
      return others.flatMap((target) => [join(target.path, rest), join(target.path, basename(source.path), rest)]);
    });
}

/** A rename may come with edits, so half of its lines in a new file will do. */
function withoutMoved(losses: readonly Loss[], { store, kept, created }: UndoPlan, { present, writes }: Since): Loss[] {
  const changes = changesBetween(store.root, kept.snapshot.tree, present.tree) ?? [];
  const arrived = new Set(changes.flatMap(({ after }) => after?.id ?? []));
  const newTexts = created.slice(0, MOST_COMPARED).flatMap((path) => asText(bytesOnDisk(join(store.root, path))) ?? []);
  return losses.filter(({ id, absolute }, at) => {
    // A worktree's `.env` is mostly a copy of the project's.
    const twin = join(store.root, basename(absolute));
    const places = destinationsOf(absolute, writes).filter(statEntry);
    if (!id || at > MOST_COMPARED) return !arrived.has(id ?? "") && places.length === 0;
    const work = store.get(id) ?? Buffer.alloc(0);
    if (work.length === 0 || arrived.has(id)) return false;
    const moved = places.map((place) => bytesOnDisk(place, Math.max(work.length, LARGEST_TEXT)));
    if ([...moved, bytesOnDisk(twin)].some((bytes) => bytes?.equals(work))) return false;
    const text = statEntry(absolute) ? undefined : asText(work);
    const candidates = [...newTexts, ...moved.flatMap((bytes) => asText(bytes) ?? [])];
    return text === undefined || !candidates.some((candidate) => hasHalfTheLines(text, candidate));
  });
}

const RAW_LOG = ["log", "--format=", "--raw", "-z", "-m", "--root", "--no-abbrev", "--no-renames", "--ignore-missing"];

interface Saved extends FileChange {
  readonly stash?: string;
}

/** What the commits and stashes made since a time hold, in the repository and its submodules. */
function savedSince(root: string, time: number, startHead?: string): Saved[] {
  const since = [`--since=${new Date(time - SECOND).toISOString()}`, ...(startHead ? [`^${startHead}`] : [])];
  const ask = (...args: string[]): string => gitOutput([...args, "--"], { cwd: root }) ?? "";
  const stashes = ask("log", "-g", "-n", "20", "--format=%H %ct", "--ignore-missing", "refs/stash")
    .split("\n")
    .map((line, at) => [`stash@{${at}}`, ...line.split(" ")])
    .filter(([, , made]) => Number(made) * SECOND >= time - SECOND);
  return [
    ...readRawChanges(ask(...RAW_LOG, "--exclude=refs/stash", "--all", ...since)),
    ...stashes.flatMap(([stash, commit = ""]) =>
      readRawChanges(ask(...RAW_LOG, commit, ...since)).map((change) => ({ ...change, stash })),
    ),
    ...submodulePaths(root).flatMap((folder) =>
      savedSince(join(root, folder), time).map((change) => ({ ...change, path: `${folder}/${change.path}` })),
    ),
  ];
}

/** The work in a snapshot that is now nowhere else, or only in a stash. */
export function lossesIn(plan: UndoPlan, since: Since): Loss[] {
  const gone = vanished(plan, since);
  const losses = gone.length > 0 ? withoutMoved(gone, plan, since) : [];
  if (losses.length === 0 || !plan.store.inGit) return losses;
  const saved = savedSince(plan.store.root, since.time, plan.kept.snapshot.head).filter(({ after }) => after);
  const byId = Map.groupBy(saved, ({ after }) => after?.id);
  const byPath = Map.groupBy(saved, ({ path }) => path);
  return losses.flatMap((loss) => {
    // A file that was changed further, if only in its line ends, is saved under another id.
    const savings = byId.get(loss.id) ?? byPath.get(loss.path);
    if (!savings) return loss.isPlainEdit ? [] : loss;
    return savings.every(({ stash }) => stash) ? { ...loss, stash: savings[0]?.stash } : [];
  });
}
