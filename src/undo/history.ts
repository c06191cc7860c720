import type { Kept } from "../snapshots/records.ts";
import type { Snapshot } from "../snapshots/shape.ts";
import { git } from "../system/git.ts";
import { shellQuote } from "../system/shell.ts";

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

/** For the first of the snapshots whose commit has been rewritten. */
export function firstWayBack(kept: readonly Kept[], presentBranch: string | undefined): string | undefined {
  const distinct = new Map(kept.map(({ snapshot }) => [`${snapshot.branch} ${snapshot.head}`, snapshot]));
  return distinct
    .values()
    .map((snapshot) => wayBackTo(snapshot, presentBranch))
    .find(Boolean);
}
