import { isAtOrBelow, isBelow, nameOf, parentPath, repositoryRoot } from "../../shell/paths.ts";
import { isFolder, linkStatOf } from "../../system/files.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import { counted } from "../../system/wording.ts";
import { filesIn } from "./disk.ts";
import type { DiskState } from "./disk-state.ts";
import { isInToolFolder, isMarkedByTool, isRebuilt, isThrowawayFile, outputFolderOf } from "./disposable.ts";
import { type Repository, TooSlow, type Unsaved } from "./repository.ts";

/** More pathspecs than this could overflow a command line on Windows, so git is asked about the whole tree. */
const MOST_PATHSPECS = 50;
/** A folder that no repository covers is searched for no more than a message can show. */
const MOST_SHOWN = 5;
const REASONS = { tracked: "uncommitted changes", untracked: "untracked", ignored: "ignored, not rebuilt" };

/**
 * What cannot be had again once these paths are gone, each with the reason. One loose file outside any repository is
 * no loss, since nothing says that it matters; a folder of them is, and so is a sweep through one.
 */
export async function lossesAt(paths: readonly string[], disk: DiskState, isSweep: boolean): Promise<string[]> {
  const lost: string[] = [];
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
    if (root === path) lost.push(...(await repositoryLosses(path, disk)));
    else if (root !== undefined) inRepositories.push({ root, path });
    else if ((isSweep || stats.isDirectory()) && lost.length < MOST_SHOWN) lost.push(...(await uncovered(path, disk)));
  }
  for (const [root, entries] of Map.groupBy(inRepositories, ({ root }) => root)) {
    const inside = entries.map(({ path }) => path);
    lost.push(...(await lossesInRepository(disk.repository(root), inside, disk)));
  }
  return lost;
}

/** Those of git's findings that somebody would miss. */
export async function worthKeeping(
  files: readonly Unsaved[],
  repository: Repository,
  disk: DiskState,
): Promise<string[]> {
  const holdsSources = new Map<string, boolean>();
  const isOutput = (file: Unsaved, relative: string): boolean => {
    const folder = outputFolderOf(relative, file.isFolder);
    if (folder === undefined || !file.isNew) return false;
    if (!holdsSources.has(folder))
      holdsSources.set(folder, repository.lines(["ls-files", "--", `:(literal)${folder}`]).some(isSource));
    return !holdsSources.get(folder);
  };
  const lost: string[] = [];
  for (const file of files) {
    const relative = file.path.slice(repository.root.length + 1);
    if (isInToolFolder(relative) || isThrowawayFile(nameOf(file.path)) || disk.copies.hold(file.path)) continue;
    if (isOutput(file, relative) || (file.state === "ignored" && isRebuilt(file.path, file.isFolder))) continue;
    const reason = REASONS[file.state];
    if (file.isNew) lost.push(...(await othersFiles(file.path, reason, disk)));
    else lost.push(`${disk.shown(file.path)} (${reason})`);
  }
  return lost;
}

function isSource(path: string): boolean {
  return !/^\.(git)?(keep|ignore)$/.test(nameOf(path));
}

/** A project may itself lie under a folder named like a cache, and that must not make all of it disposable. */
function ownPart(path: string, { projectRoot, home }: DiskState): string {
  const top = [projectRoot, home].find((folder) => folder !== undefined && isAtOrBelow(path, folder));
  return path.slice(top?.length ?? 0);
}

async function lossesInRepository(
  repository: Repository,
  paths: readonly string[],
  disk: DiskState,
): Promise<string[]> {
  const { root } = repository;
  const outside = paths.filter((path) => !isAtOrBelow(path, `${root}/.git`));
  if (outside.length === 0) return [];
  const relative = outside.map((path) => path.slice(root.length + 1));
  if (relative.some((path) => !outputFolderOf(path, true) && !isThrowawayFile(nameOf(path)))) disk.touched.add(root);
  const pathspecs = relative.length > MOST_PATHSPECS ? [] : relative.map((path) => `:(literal)${path}`);
  const files = repository.unsaved({ cwd: root, pathspecs }, true);
  if (!files)
    return (await Promise.all(outside.slice(0, MOST_PATHSPECS).map((path) => uncoveredIfFolder(path, disk)))).flat();

  const doomed = new Set(outside);
  const reached = files.flatMap((file): Unsaved[] => {
    if (isInAny(file.path, doomed, root)) return [file];
    if (!file.isFolder || isRebuilt(file.path, true)) return [];
    return outside
      .filter((path) => isBelow(path, file.path))
      .map((path) => ({ ...file, path, isFolder: isFolder(path) }));
  });
  const lost = await worthKeeping(reached, repository, disk);
  for (const submodule of submodulePaths(root).map((path) => `${root}/${path}`)) {
    if (isInAny(submodule, doomed, root)) lost.push(...(await repositoryLosses(submodule, disk)));
  }
  return lost;
}

function isInAny(path: string, folders: ReadonlySet<string>, root: string): boolean {
  for (let at = path; at.length > root.length; at = at.slice(0, at.lastIndexOf("/"))) if (folders.has(at)) return true;
  return false;
}

/** A clone that is clean and pushed can be fetched again. A worktree's or submodule's commits live elsewhere. */
export async function repositoryLosses(root: string, disk: DiskState): Promise<string[]> {
  if (disk.copies.hold(root)) return [];
  const repository = disk.repository(root);
  const files = repository.unsaved({ cwd: root, pathspecs: [] }, true);
  if (!files) return [`${disk.shown(root)} (a repository that git cannot read)`];
  const lost = await worthKeeping(files, repository, disk);
  if (!linkStatOf(`${root}/.git`)?.isDirectory() || (await disk.session.created(`${root}/.git`))) return lost;
  const commits = Number(
    repository.ask(["rev-list", "--count", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"]),
  );
  return commits > 0 ? [...lost, `${disk.shown(root)} (${counted(commits, "commit")} on no remote)`] : lost;
}

async function uncoveredIfFolder(path: string, disk: DiskState): Promise<string[]> {
  return linkStatOf(path)?.isDirectory() && !outputFolderOf(nameOf(path), true)
    ? othersFiles(path, "git cannot be asked", disk)
    : [];
}

async function uncovered(path: string, disk: DiskState): Promise<string[]> {
  const isOutput = outputFolderOf(ownPart(path, disk), linkStatOf(path)?.isDirectory() === true) !== undefined;
  return isOutput ? [] : othersFiles(path, "in no repository", disk);
}

/** The files at or in a path that this session did not create. */
async function othersFiles(path: string, reason: string, disk: DiskState): Promise<string[]> {
  const lost: string[] = [];
  for (const { absolute, name, isFolder: isRepository } of filesIn(path)) {
    if (lost.length >= MOST_SHOWN) break;
    if (isRepository) lost.push(...(await repositoryLosses(absolute, disk)));
    else if (isThrowawayFile(name) || disk.copies.hold(absolute) || !hasContent(absolute)) continue;
    else if (!(await disk.session.created(absolute))) lost.push(`${disk.shown(absolute)} (${reason})`);
  }
  return lost;
}

function hasContent(path: string): boolean {
  const stats = linkStatOf(path);
  return stats?.isFile() === true && stats.size > 0;
}
