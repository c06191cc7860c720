import { constants, copyFileSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { statEntry } from "../../snapshots/files.ts";
import { git, gitOutput, nulFields } from "../../system/git.ts";
import { submodulePaths } from "../../system/git-layout.ts";
import { realPath } from "../../system/paths.ts";
import { isRunning } from "../../system/signals.ts";
import { discardCopy } from "../scratch.ts";
import { GIT_BUDGET_MS, mustGit } from "../tree-reader.ts";

/** The scratch folder's name holds the id of the process that made it. */
const OUR_WORKTREE = /\/fable-attempts-(\d+)-\w+\/attempt-\d+(\/|$)/;

/** Copies a file or a symlink as it is. Anything else, a missing file included, is skipped. */
export function copyEntry(from: string, to: string): void {
  const stats = statEntry(from);
  if (!stats || statEntry(to)) return;
  mkdirSync(dirname(to), { recursive: true });
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
  else copyFileSync(from, to, constants.COPYFILE_FICLONE);
}

/** A worktree on no branch, filled from the disk rather than checked out: it starts from the user's present bytes and index. */
export function addWorktree(gitRoot: string, path: string): void {
  mustGit(["worktree", "add", "--detach", "--no-checkout", path, "HEAD"], gitRoot);
  mustGit(["update-index", "-z", "--index-info"], path, { input: mustGit(["ls-files", "-z", "--stage"], gitRoot) });
  for (const file of nulFields(
    mustGit(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], gitRoot).toString(),
  )) {
    const folder = dirname(join(gitRoot, file));
    // A tracked folder that has become a link holds none of its old files.
    if (realPath(folder) === folder) copyEntry(join(gitRoot, file), join(path, file));
  }
  for (const submodule of submodulePaths(gitRoot)) addWorktree(join(gitRoot, submodule), join(path, submodule));
}

export function branchesOf(gitRoot: string): string[] {
  return gitOutput(["for-each-ref", "--format=%(refname)", "refs/heads"], { cwd: gitRoot })?.split("\n") ?? [];
}

/**
 * Removes this process's worktrees, and those of any fable that was killed before it could. A branch that an executor
 * made and checked out in one goes too, where the branches from before are known.
 */
export function removeWorktrees(gitRoot: string, branchesBefore?: readonly string[]): void {
  for (const submodule of submodulePaths(gitRoot)) removeWorktrees(join(gitRoot, submodule));
  for (const entry of gitOutput(["worktree", "list", "--porcelain"], { cwd: gitRoot })?.split("\n\n") ?? []) {
    const path = /^worktree (.+)/m.exec(entry)?.[1] ?? "";
    const owner = Number(OUR_WORKTREE.exec(path)?.[1]);
    if (!owner || (owner !== process.pid && isRunning(owner))) continue;
    discardCopy(realPath(path));
    // The second `--force` is for a locked worktree.
    git(["worktree", "remove", "--force", "--force", path], { cwd: gitRoot, timeoutMs: GIT_BUDGET_MS });
    const branch = /^branch (.+)/m.exec(entry)?.[1];
    if (branch && branchesBefore?.includes(branch) === false) git(["update-ref", "-d", branch], { cwd: gitRoot });
  }
}
