import { isAtOrBelow, isBelow, nameOf, parentPath, repositoryRoot } from "../../shell/paths.ts";
import { isMarkedByTool, isRebuildable } from "../../snapshots/files.ts";
import { isFolder, linkStatOf } from "../../system/files.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import { counted } from "../../system/wording.ts";
import type { Objection } from "../objections.ts";
import { filesIn } from "./disk.ts";
import type { DiskState } from "./disk-state.ts";
import { isInToolFolder, isRebuilt, isThrowawayFile, outputFolderOf } from "./disposable.ts";
import { type Repository, TooSlow, type Unsaved } from "./repository.ts";

/** More pathspecs than this could overflow a command line on Windows, so git is asked about the whole tree. */
const MOST_PATHSPECS = 50;
/** A folder that no repository covers is searched for no more than a message can show. */
const MOST_SHOWN = 5;
const REASONS = { tracked: "uncommitted changes", untracked: "untracked", ignored: "ignored by git" };
const REMEDIES = {
  leave: "Leave alone what another session or agent is working on, and name only your own files.",
  stash: "Commit the uncommitted work or `git stash -u` it first, or name only the files that you mean to give up.",
  submodule: "Commit or stash the work inside the submodule first: a stash made around it leaves that work out.",
  move: "Leave what git does not cover in place, or `mv` it out of the way.",
  push: "Push the commits first.",
};

export interface Loss {
  /** The path, and in brackets why it cannot be had again. */
  readonly shown: string;
  readonly remedy: keyof typeof REMEDIES;
}

/** With the advice that works for these very losses. */
export function objectionsTo(what: string, losses: readonly Loss[]): Objection[] {
  const remedies = new Set(losses.map(({ remedy }) => remedy));
  // A stash would take the files from under whoever is working on them.
  if (remedies.has("leave")) remedies.delete("stash");
  const instead = [...remedies].map((remedy) => REMEDIES[remedy]).join(" ");
  return losses.length > 0 ? [{ rule: "guard-loss", what, lost: losses.map(({ shown }) => shown), instead }] : [];
}

function lossOf(path: string, reason: string, remedy: Loss["remedy"], disk: DiskState): Loss {
  const other = disk.session.otherAuthorOf(path);
  return { shown: `${disk.shown(path)} (${other ? `edited by ${other}` : reason})`, remedy: other ? "leave" : remedy };
}

/**
 * What cannot be had again once these paths are gone, each with the reason. One loose file outside any repository is
 * no loss, since it gets a copy; a folder of them is, and so is a sweep through one.
 */
export function lossesAt(paths: readonly string[], disk: DiskState, isSweep: boolean): Loss[] {
  const lost: Loss[] = [];
  const rootOf = new Map<string, string | undefined>();
  const inRepositories: { root: string; path: string }[] = [];
  for (const path of paths) {
    if (disk.isOutOfTime) throw new TooSlow();
    const stats = linkStatOf(path);
    if (!stats || stats.isSymbolicLink() || disk.isTemporary(path) || isInToolFolder(ownPart(path, disk))) continue;
    if (stats.isDirectory() && isMarkedByTool(path)) continue;
    const parent = parentPath(path);
    if (!rootOf.has(parent)) rootOf.set(parent, repositoryRoot(parent));
    const root = stats.isDirectory() && linkStatOf(`${path}/.git`) ? path : rootOf.get(parent);
    if (root === undefined) disk.taken.push(path);
    if (root === path) lost.push(...repositoryLosses(path, disk));
    else if (root !== undefined) inRepositories.push({ root, path });
    else if ((isSweep || stats.isDirectory()) && lost.length < MOST_SHOWN) lost.push(...uncovered(path, disk));
  }
  for (const [root, entries] of Map.groupBy(inRepositories, ({ root }) => root)) {
    const inside = entries.map(({ path }) => path);
    lost.push(...lossesInRepository(disk.repository(root), inside, disk));
  }
  return lost;
}

/** Those of git's findings that somebody would miss. */
export function worthKeeping(files: readonly Unsaved[], repository: Repository, disk: DiskState): Loss[] {
  const holdsSources = new Map<string, boolean>();
  const isOutput = (file: Unsaved, relative: string): boolean => {
    const folder = outputFolderOf(relative, file.isFolder);
    if (folder === undefined || !file.isNew) return false;
    if (!holdsSources.has(folder))
      holdsSources.set(folder, repository.lines(["ls-files", "--", `:(literal)${folder}`]).some(isSource));
    return !holdsSources.get(folder);
  };
  const lost: Loss[] = [];
  for (const file of files) {
    if (disk.isOutOfTime) throw new TooSlow();
    if (!isRebuildable(file.path, file.isFolder)) disk.taken.push(file.path);
    const relative = file.path.slice(repository.root.length + 1);
    if (isInToolFolder(relative) || isThrowawayFile(nameOf(file.path)) || disk.copies.hold(file.path)) continue;
    if (isOutput(file, relative) || (file.state === "ignored" && isRebuilt(file.path, file.isFolder))) continue;
    const reason = REASONS[file.state];
    const remedy = file.state === "ignored" ? "move" : "stash";
    if (file.isNew) lost.push(...othersFiles(file.path, reason, remedy, disk));
    else if (!disk.session.madeAllChanges(file.path, repository.root))
      lost.push(lossOf(file.path, reason, remedy, disk));
  }
  return lost;
}

function isSource(path: string): boolean {
  return !/^\.(git)?(keep|ignore)$/.test(nameOf(path));
}

/** A project may itself lie under a folder named like a cache, and that must not make all of it disposable. */
export function ownPart(path: string, { projectRoot, home }: DiskState): string {
  const top = [projectRoot, home].find((folder) => folder !== undefined && isAtOrBelow(path, folder));
  return path.slice(top?.length ?? 0);
}

function lossesInRepository(repository: Repository, paths: readonly string[], disk: DiskState): Loss[] {
  const { root } = repository;
  const outside = paths.filter((path) => !isAtOrBelow(path, `${root}/.git`));
  if (outside.length === 0) return [];
  const relative = outside.map((path) => path.slice(root.length + 1));
  if (relative.some((path) => !outputFolderOf(path, true) && !isThrowawayFile(nameOf(path)))) disk.touched.add(root);
  const pathspecs = relative.length > MOST_PATHSPECS ? [] : relative.map((path) => `:(literal)${path}`);
  const files = repository.unsaved({ cwd: root, pathspecs }, true);
  if (!files) {
    disk.taken.push(...outside);
    return outside.slice(0, MOST_PATHSPECS).flatMap((path) => uncoveredIfFolder(path, disk));
  }

  const doomed = new Set(outside);
  const reached = files.flatMap((file): Unsaved[] => {
    if (isInAny(file.path, doomed, root)) return [file];
    const inside =
      file.isFolder && !isRebuildable(file.path, true) ? outside.filter((path) => isBelow(path, file.path)) : [];
    if (inside.length === 0 || !isRebuilt(file.path, true))
      return inside.map((path) => ({ ...file, path, isFolder: isFolder(path) }));
    disk.taken.push(...inside);
    return [];
  });
  const lost = worthKeeping(reached, repository, disk);
  for (const submodule of submodulePaths(root).map((path) => `${root}/${path}`)) {
    if (isInAny(submodule, doomed, root)) lost.push(...repositoryLosses(submodule, disk));
  }
  return lost;
}

function isInAny(path: string, folders: ReadonlySet<string>, root: string): boolean {
  for (let at = path; at.length > root.length; at = at.slice(0, at.lastIndexOf("/"))) if (folders.has(at)) return true;
  return false;
}

/** A clone that is clean and pushed can be fetched again. A worktree's or submodule's commits live elsewhere. */
export function repositoryLosses(root: string, disk: DiskState): Loss[] {
  if (disk.copies.hold(root)) return [];
  const repository = disk.repository(root);
  const files = repository.unsaved({ cwd: root, pathspecs: [] }, true);
  if (!files) return [lossOf(root, "a repository that git cannot read", "move", disk)];
  const lost = worthKeeping(files, repository, disk);
  if (!linkStatOf(`${root}/.git`)?.isDirectory() || disk.session.created(`${root}/.git`)) return lost;
  const commits = Number(
    repository.ask(["rev-list", "--count", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"]),
  );
  return commits > 0 ? [...lost, lossOf(root, `${counted(commits, "commit")} on no remote`, "push", disk)] : lost;
}

function uncoveredIfFolder(path: string, disk: DiskState): Loss[] {
  return linkStatOf(path)?.isDirectory() && !outputFolderOf(nameOf(path), true)
    ? othersFiles(path, "git cannot be asked", "move", disk)
    : [];
}

function uncovered(path: string, disk: DiskState): Loss[] {
  const isOutput = outputFolderOf(ownPart(path, disk), linkStatOf(path)?.isDirectory() === true) !== undefined;
  return isOutput ? [] : othersFiles(path, "in no repository", "move", disk);
}

/** The files at or in a path that this session did not create. */
function othersFiles(path: string, reason: string, remedy: Loss["remedy"], disk: DiskState): Loss[] {
  const lost: Loss[] = [];
  for (const { absolute, name, isFolder: isRepository } of filesIn(path)) {
    if (lost.length >= MOST_SHOWN) break;
    if (isRepository) lost.push(...repositoryLosses(absolute, disk));
    else if (isThrowawayFile(name) || disk.copies.hold(absolute) || !hasContent(absolute)) continue;
    else if (!disk.session.created(absolute)) lost.push(lossOf(absolute, reason, remedy, disk));
  }
  return lost;
}

function hasContent(path: string): boolean {
  const stats = linkStatOf(path);
  return stats?.isFile() === true && stats.size > 0;
}
