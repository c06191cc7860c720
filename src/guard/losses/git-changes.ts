import type { GitChange, GitEffect } from "../../programs/effect.ts";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { nameOf, repositoryRoot, resolved, resolvePath } from "../../shell/paths.ts";
import { isFolder, statOf } from "../../system/files.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import type { Objection } from "../objections.ts";
import type { DiskState, Site } from "./disk-state.ts";
import { cleaned, isCleanAhead, noteRevertedIgnoreFiles } from "./git-clean.ts";
import { judgeBranchDeletion, judgeRemoteDeletion, noteNewRef } from "./git-refs.ts";
import { judgeStashDrop, noteApplied } from "./git-stashes.ts";
import { matched, possibleWords } from "./listings.ts";
import { type Loss, objectionsTo, repositoryLosses, worthKeeping } from "./losses.ts";
import type { Repository } from "./repository.ts";

const DESTROYS = /^(discard|clean|drop-stash|delete-branches|remove-worktree)$/;
const GIT_CANNOT_TELL: Objection = {
  rule: "guard-loss",
  what: "discard work unseen: git is not on the PATH of fable's hooks, or cannot read this repository",
  instead: "Copy the files that matter elsewhere, and tell the user to run `fable doctor`.",
};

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

export function judgeGit(effect: GitEffect, command: Command, disk: DiskState): Objection[] {
  const sites = sitesOf(effect, command, disk);
  if (effect.kind === "delete-remote-branch") {
    return (possibleWords(effect.branch, disk) ?? [effect.branch]).flatMap(({ text }) =>
      judgeRemoteDeletion(effect.remote, text.trim(), sites.length === 1 ? sites[0] : undefined),
    );
  }
  return sites.flatMap((site) => {
    const objections = judgeAt(site, effect, command);
    // `git checkout main` is taken for a switch unless there is such a file.
    const mayBeSwitch =
      effect.kind === "discard" && effect.unlessRevision && !statOf(`${site.cwd}/${effect.unlessRevision.text}`);
    const isBlind =
      objections.length === 0 && DESTROYS.test(effect.kind) && !mayBeSwitch && site.repository.isUnreadable;
    return isBlind ? [GIT_CANNOT_TELL] : objections;
  });
}

function judgeAt(
  site: Site,
  effect: Exclude<GitEffect, { kind: "delete-remote-branch" }>,
  command: Command,
): Objection[] {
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
      if (effect.into === "stash" && isCleanAhead(disk)) {
        const stashed = repository.unsaved({ cwd, pathspecs }, false) ?? [];
        noteRevertedIgnoreFiles(
          stashed.filter(({ state }) => state === "tracked" || effect.upTo !== "unstaged"),
          site,
        );
      }
      if (takesPlace) repository.preparations.push({ cwd, pathspecs, action: effect.into, upTo: effect.upTo });
      return [];
    case "apply-stash":
      if (takesPlace) noteApplied(effect, site);
      repository.preparations = repository.preparations.filter(({ action }) => action !== "stash");
      return [];
    case "make-ref":
      noteNewRef(effect.ref, site);
      return [];
    case "remove-tracked":
      for (const path of isCleanAhead(disk)
        ? repository.lines(["ls-files", "--full-name", "--", ...pathspecs], cwd)
        : [])
        if (nameOf(path) === ".gitignore") disk.ignoreFiles.set(`${repository.root}/${path}`, "");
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
      return judgeStashDrop(effect.stash, command, site);
    case "delete-branches":
      return judgeBranchDeletion(named(effect.branches), site);
    case "discard":
      return objectionsTo("discard uncommitted work", discarded(effect, pathspecs, site));
    case "reset-submodules":
      return objectionsTo("discard uncommitted work", discardedInSubmodules(pathspecs, site));
    case "clean":
      return objectionsTo("delete files that git cannot bring back", cleaned(effect.flags, pathspecs, site));
    case "remove-worktree": {
      // Unforced, git refuses over uncommitted work but takes ignored files along. Finding those gets them a copy.
      const lost = removed(named([effect.worktree]), site);
      return effect.isForced ? objectionsTo("delete a working tree with work in it", lost) : [];
    }
  }
}

function discarded(change: Extract<GitChange, { kind: "discard" }>, pathspecs: readonly string[], site: Site): Loss[] {
  const { repository, cwd, disk } = site;
  const { unlessRevision, changes, inSubmodules } = change;
  const unsaved = repository.unsaved({ cwd, pathspecs }, false) ?? [];
  const files = unsaved.filter((file) => {
    if (changes === "all") return file.state === "tracked";
    return changes === "staged" ? file.staged && !file.unstaged : file.unstaged && !file.inConflict;
  });
  // `git reset --merge` is also how a merge is given up.
  const endsMerge =
    changes === "staged" && (unsaved.some(({ inConflict }) => inConflict) || repository.isRevision("MERGE_HEAD"));
  if (endsMerge || (unlessRevision && repository.isRevision(unlessRevision.text))) return [];
  // Even where git reports no change: it does not look at a file that is marked `assume-unchanged`.
  disk.touched.add(repository.root);
  noteRevertedIgnoreFiles(files, site);
  const byName = new Set(change.pathspecs.map(({ text }) => resolvePath(cwd, text)));
  const othersWork = files.filter(
    ({ path }) => !byName.has(path) || !disk.session.madeAllChanges(path, repository.root, true),
  );
  const recurses = submodulePaths(repository.root).length > 0 && (inSubmodules ?? isSetToRecurse(repository));
  return [...worthKeeping(othersWork, repository, disk), ...(recurses ? discardedInSubmodules(pathspecs, site) : [])];
}

/** The last value is fable's own, which keeps its questions out of submodules. */
function isSetToRecurse(repository: Repository): boolean {
  return repository.lines(["config", "--type=bool", "--get-all", "submodule.recurse"]).at(-2) === "true";
}

function discardedInSubmodules(pathspecs: readonly string[], { repository, cwd, disk }: Site): Loss[] {
  const reached =
    pathspecs.length > 0 ? repository.lines(["ls-files", "--full-name", "--", ...pathspecs], cwd) : undefined;
  return submodulePaths(repository.root)
    .filter((path) => !reached || reached.includes(path))
    .map((path) => `${repository.root}/${path}`)
    .flatMap((root) =>
      discarded({ kind: "discard", pathspecs: [], changes: "all", inSubmodules: true }, [], {
        repository: disk.repository(root),
        cwd: root,
        disk,
      }),
    )
    .map((loss) => (loss.remedy === "stash" ? { ...loss, remedy: "submodule" } : loss));
}

/** A worktree can be named by its path, or by the end of it. */
function removed([name]: readonly string[], { repository, cwd, disk }: Site): Loss[] {
  if (name === undefined) return [];
  const listed = repository
    .lines(["worktree", "list", "--porcelain"])
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);
  const path = resolved(listed.find((each) => each.endsWith(`/${name}`)) ?? resolvePath(cwd, name) ?? name);
  if (repositoryRoot(path) !== path || disk.isTemporary(path)) return [];
  disk.touched.add(path);
  return repositoryLosses(path, disk);
}
