import type { GitChange, GitEffect } from "../../programs/effect.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { repositoryRoot, resolved, resolvePath } from "../../shell/paths.ts";
import { isFolder } from "../../system/files.ts";
import type { Objection } from "../objection.ts";
import type { DiskState } from "./disk-state.ts";
import { judgeBranchDeletion, judgeRemoteDeletion, judgeStashDrop } from "./git-refs.ts";
import { matched, possibleWords } from "./listings.ts";
import { lossesAt, repositoryLosses, worthKeeping } from "./losses.ts";
import type { Repository } from "./repository.ts";

const STASH_FIRST = "Commit the work or `git stash -u` it first, or name only the files that you mean to give up.";

/** Where a git command runs. */
interface Site {
  readonly repository: Repository;
  readonly cwd: string;
  readonly disk: DiskState;
}

/** There are several when a loop or `xargs` gives `git -C` its folder. */
function sitesOf({ directory }: GitEffect, command: Command, disk: DiskState): Site[] {
  let folders = command.place === "local" ? [command.cwd] : [];
  for (const word of directory) {
    const values = possibleWords(word, disk) ?? [];
    folders = folders.flatMap((cwd) =>
      values.flatMap((value) => matched(value, { ...command, cwd })).map((path) => resolvePath(cwd, path)),
    );
  }
  return folders.flatMap((folder) => {
    const cwd = folder !== undefined && isFolder(folder) ? resolved(folder) : undefined;
    const root = cwd && repositoryRoot(cwd);
    return cwd && root && !disk.isTemporary(root) ? [{ repository: disk.repository(root), cwd, disk }] : [];
  });
}

export async function judgeGit(effect: GitEffect, command: Command, disk: DiskState): Promise<Objection[]> {
  const sites = sitesOf(effect, command, disk);
  if (effect.kind === "delete-remote-branch") {
    return (possibleWords(effect.branch, disk) ?? [effect.branch]).flatMap(({ text }) =>
      judgeRemoteDeletion(effect.remote, text.trim(), sites.length === 1 ? sites[0]?.repository : undefined),
    );
  }
  const objections: Objection[] = [];
  for (const site of sites) {
    objections.push(...(await judgeAt(site, effect, command)));
  }
  return objections;
}

async function judgeAt(
  site: Site,
  effect: Exclude<GitEffect, { kind: "delete-remote-branch" }>,
  command: Command,
): Promise<Objection[]> {
  const { repository, cwd, disk } = site;
  const named = (words: readonly Word[]): string[] => texts(words.flatMap((word) => possibleWords(word, disk) ?? []));
  const fromHead = (revision: string): string => revision.replace(/^HEAD\b/, () => repository.head);
  const takesPlace = !command.afterFailure && !command.background;

  const pathspecs = "pathspecs" in effect ? named(effect.pathspecs) : [];
  // Pathspecs that cannot be known must not be taken for none, which would reach the whole tree.
  if ("pathspecs" in effect && effect.pathspecs.length > 0 && pathspecs.length === 0) return [];

  switch (effect.kind) {
    case "stage": {
      const upTo = effect.untracked ? "untracked" : "unstaged";
      if (takesPlace) repository.preparations.push({ cwd, pathspecs, action: "stage", upTo });
      return [];
    }
    case "save":
      if (takesPlace) repository.preparations.push({ cwd, pathspecs, action: effect.into, upTo: effect.upTo });
      return [];
    case "apply-stash":
      repository.preparations = repository.preparations.filter(({ action }) => action !== "stash");
      repository.appliedStashes.push(effect.stash);
      return [];
    case "move-head":
      repository.head = fromHead(effect.to.text);
      return [];
    case "keep-commits":
      if (takesPlace) repository.keptRevisions.push(...named(effect.revisions).map(fromHead));
      return [];
    case "rewrite-history":
      disk.touched.add(repository.root);
      return [];
    case "drop-stash":
      return judgeStashDrop(effect.stash, repository);
    case "delete-branches":
      return judgeBranchDeletion(named(effect.branches), repository);
    case "discard":
      return loss("discard uncommitted work", await discarded(effect, pathspecs, site));
    case "clean":
      return loss("delete files that git cannot bring back", await cleaned(effect.flags, pathspecs, site));
    case "remove-worktree":
      return loss("delete a working tree with work in it", await removed(named([effect.worktree]), site));
  }
}

function loss(what: string, lost: readonly string[]): Objection[] {
  return lost.length > 0 ? [{ rule: "guard-loss", what, lost, instead: STASH_FIRST }] : [];
}

async function discarded(
  change: Extract<GitChange, { kind: "discard" }>,
  pathspecs: readonly string[],
  { repository, cwd, disk }: Site,
): Promise<string[]> {
  const files = (repository.unsaved({ cwd, pathspecs }, false) ?? []).filter((file) =>
    change.changes === "all" ? file.state === "tracked" : file.unstaged && !file.inConflict,
  );
  if (repository.preparations.length > 0) disk.touched.add(repository.root);
  if (files.length === 0 || (change.unlessRevision && repository.isRevision(change.unlessRevision.text))) return [];
  disk.touched.add(repository.root);
  const byName = new Set(change.pathspecs.map(({ text }) => resolvePath(cwd, text)));
  const othersWork = [];
  for (const file of files) {
    const isOwnChange = byName.has(file.path) && (await disk.session.wasCleanAtTurnStart(file.path, repository.root));
    if (!isOwnChange) othersWork.push(file);
  }
  return worthKeeping(othersWork, repository, disk);
}

/** git's own dry run says what goes. */
async function cleaned(
  flags: readonly string[],
  pathspecs: readonly string[],
  { repository, cwd, disk }: Site,
): Promise<string[]> {
  // The dry run cannot list the copies that are yet to be made, and those go too unless they are added first.
  if (repository.preparations.length === 0) {
    for (const place of pathspecs.length > 0 ? pathspecs : ["."]) disk.copies.forgetIn(resolvePath(cwd, place) ?? cwd);
  }
  const paths = repository
    .lines(["clean", "--dry-run", ...flags, "--", ...pathspecs], cwd)
    .flatMap((line) => /^Would remove (.*)/.exec(line)?.[1] ?? [])
    .flatMap((path) => resolvePath(cwd, unquoted(path)) ?? []);
  // What an earlier `git add` takes into the index is no longer git clean's to remove.
  const { preparations } = repository;
  repository.preparations = preparations.map((step) =>
    step.action === "stage" ? { ...step, action: "commit" } : step,
  );
  const lost = await lossesAt(paths, disk, true);
  repository.preparations = preparations;
  return lost;
}

function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\(.)/g, (_escape, letter: string) => ({ n: "\n", t: "\t", r: "\r" })[letter] ?? letter);
}

/** A worktree can be named by its path, or by the end of it. */
async function removed([name]: readonly string[], { repository, cwd, disk }: Site): Promise<string[]> {
  if (name === undefined) return [];
  const listed = repository
    .lines(["worktree", "list", "--porcelain"])
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);
  const path = resolved(listed.find((each) => each.endsWith(`/${name}`)) ?? resolvePath(cwd, name) ?? name);
  if (repositoryRoot(path) !== path || disk.isTemporary(path)) return [];
  disk.touched.add(path);
  return repositoryLosses(path, disk);
}
