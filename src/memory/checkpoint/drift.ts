import { join } from "node:path";
import type { Project } from "../../project/project.ts";
import { roughDuration } from "../../system/clock.ts";
import { nulFields } from "../../system/git.ts";
import { isWithin } from "../../system/paths.ts";
import { counted, listed, oneLine } from "../../system/wording.ts";
import { askGit, commitLines, commitOf, currentBranch, isOutsideFable, uncommittedFiles } from "../working-tree.ts";
import { contentMark, MOST_STAMPED_FILES } from "./position.ts";
import type { Checkpoint } from "./store.ts";

/** How far the repository has moved since a checkpoint. */
export interface Drift {
  /** `time` when the checkpoint names no commit, or one that this repository lacks. */
  readonly comparedBy: "commit" | "time";
  readonly branch: string | undefined;
  /** As `hash subject`, newest first. */
  readonly newCommits: readonly string[];
  /** Commits that the checkpoint had and HEAD lacks, as after a reset, a rebase or a change of branch. */
  readonly missingCommits: readonly string[];
  /** By commit, the files whose content differs from then. By time, those that are uncommitted now. */
  readonly changedFiles: readonly string[];
}

/** Work that was uncommitted at the save and has merely been committed since does not count as changed. */
function differingFiles(root: string, suspects: readonly string[], then: Record<string, string>): string[] {
  const stamped = Object.keys(then);
  // Past the limit, a file that is not in the stamp may or may not have been changed already: it is reported.
  const others = suspects.filter((path) => !Object.hasOwn(then, path));
  const changed = stamped
    .slice(0, MOST_STAMPED_FILES)
    .filter((path) => isWithin(join(root, path), root) && contentMark(join(root, path)) !== then[path]);
  return [...new Set([...others, ...changed])].filter(isOutsideFable).sort();
}

/** Undefined where git cannot tell. */
export function measureDrift(project: Project, { stamp, savedAt }: Checkpoint): Drift | undefined {
  const uncommitted = uncommittedFiles(project);
  if (!project.gitRoot || !uncommitted) return undefined;
  const branch = currentBranch(project);
  const paths = uncommitted.map(({ path }) => path);
  const base = stamp?.commit && commitOf(project, stamp.commit);
  const beforeFirstCommit = stamp?.files !== undefined && stamp.commit === undefined;
  if (!base && !beforeFirstCommit) {
    const newCommits = commitLines(project, [`--since=${new Date(savedAt).toISOString()}`]);
    return { comparedBy: "time", branch, newCommits, missingCommits: [], changedFiles: paths.filter(isOutsideFable) };
  }
  const committed = base ? ["diff-tree", base, "HEAD"] : ["ls-tree", "HEAD"];
  const suspects = [...nulFields(askGit(project, [...committed, "-r", "-z", "--name-only"]) ?? ""), ...paths];
  return {
    comparedBy: "commit",
    branch,
    newCommits: commitLines(project, [base ? `${base}..HEAD` : "HEAD"]),
    missingCommits: base ? commitLines(project, [`HEAD..${base}`]) : [],
    changedFiles: differingFiles(project.gitRoot, suspects, stamp?.files ?? {}),
  };
}

/** A first line, then a bullet per fact. `most` bounds each list. */
export function describeDrift({ stamp, savedAt }: Checkpoint, drift: Drift | undefined, most: number): string {
  const age = `Saved ${roughDuration(Date.now() - savedAt)} ago.`;
  if (!drift) return `${age} Without git, what has changed since is unknown.`;
  const { comparedBy, branch, newCommits, missingCommits, changedFiles } = drift;
  const commits = (lines: readonly string[]): string =>
    lines
      .slice(0, most)
      .map((line) => `\n    ${oneLine(line, 80)}`)
      .join("") + (lines.length > most ? "\n    …" : "");
  const facts = [
    stamp?.branch &&
      stamp.branch !== branch &&
      `The branch was ${oneLine(stamp.branch)} and is now ${branch ?? "a detached HEAD"}.`,
    comparedBy === "time" &&
      stamp?.commit &&
      `Its commit ${oneLine(stamp.commit).slice(0, 7)} is not in this repository, so this goes by date.`,
    missingCommits.length > 0 &&
      `HEAD lacks ${counted(missingCommits.length, "commit")} that it had then:${commits(missingCommits)}`,
    newCommits.length > 0 && `${counted(newCommits.length, "commit")} since:${commits(newCommits)}`,
    changedFiles.length > 0 &&
      `${counted(changedFiles.length, "file")} ${comparedBy === "time" ? "uncommitted now" : "changed since"}: ${listed(changedFiles, most * 2)}`,
  ].filter(Boolean);
  if (facts.length === 0) return `${age} The repository has not moved since.`;
  return [`${age} The repository has moved, and where they differ the code is right:`, ...facts].join("\n- ");
}
