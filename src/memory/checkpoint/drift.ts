import { join } from "node:path";
import type { Project } from "../../project/project.ts";
import { roughDuration } from "../../system/clock.ts";
import { linkStatOf } from "../../system/files.ts";
import { nulFields } from "../../system/git.ts";
import { isWithin } from "../../system/paths.ts";
import { counted, listed, oneLine } from "../../system/wording.ts";
import { askGit, commitLines, commitOf, currentBranch, isOutsideFable, uncommittedFiles } from "../working-tree.ts";
import { contentMark, MOST_STAMPED_FILES } from "./position.ts";
import type { Checkpoint } from "./store.ts";

/** How far the repository has moved since a checkpoint. */
interface Drift {
  /** `time` when the checkpoint names no commit, or one that this repository lacks. */
  readonly comparedBy: "commit" | "time";
  readonly branch: string | undefined;
  /** As `hash subject`, newest first. */
  readonly newCommits: readonly string[];
  /** Commits that the checkpoint had and HEAD lacks, as after a reset, a rebase or a change of branch. */
  readonly missingCommits: readonly string[];
  /** By commit, the files whose content differs from then. By time, the uncommitted ones that were touched since. */
  readonly changedFiles: readonly string[];
}

/** By the time of the last change of any kind, which a move or a copy cannot carry over. */
function touchedSince(path: string, time: number): boolean {
  const stats = linkStatOf(path);
  return !stats || Math.floor(stats.ctimeMs) > time;
}

/** Work that was uncommitted at the save and has merely been committed since does not count as changed. */
function differingFiles(root: string, suspects: readonly string[], then: Record<string, string>): string[] {
  const others = suspects.filter((path) => !Object.hasOwn(then, path));
  const changed = Object.keys(then)
    .slice(0, MOST_STAMPED_FILES)
    .filter((path) => isWithin(join(root, path), root) && contentMark(join(root, path)) !== then[path]);
  return [...new Set([...others, ...changed])].filter(isOutsideFable).sort();
}

/** Undefined where git cannot tell. */
export function measureDrift(project: Project, { stamp, savedAt }: Checkpoint): Drift | undefined {
  const uncommitted = uncommittedFiles(project);
  const { gitRoot } = project;
  if (!gitRoot || !uncommitted) return undefined;
  const branch = currentBranch(project);
  const paths = uncommitted.map(({ path }) => path).filter(isOutsideFable);
  const touched = (): string[] => paths.filter((path) => touchedSince(join(gitRoot, path), savedAt));
  const base = stamp?.commit && commitOf(project, stamp.commit);
  const beforeFirstCommit = stamp?.files !== undefined && stamp.commit === undefined;
  if (!base && !beforeFirstCommit) {
    // git counts whole seconds, and a commit in the second of the save may have followed it.
    const newCommits = commitLines(project, [`--since=${new Date(savedAt).toISOString()}`]);
    return { comparedBy: "time", branch, newCommits, missingCommits: [], changedFiles: touched() };
  }
  const committed = base ? ["diff-tree", base, "HEAD"] : ["ls-tree", "HEAD"];
  const then = stamp?.files ?? {};
  const suspects = [
    ...nulFields(askGit(project, [...committed, "-r", "-z", "--name-only"]) ?? ""),
    // A full stamp had to leave files out, and only their times can tell.
    ...(Object.keys(then).length < MOST_STAMPED_FILES ? paths : touched()),
  ];
  return {
    comparedBy: "commit",
    branch,
    newCommits: commitLines(project, [base ? `${base}..HEAD` : "HEAD"]),
    missingCommits: base ? commitLines(project, [`HEAD..${base}`]) : [],
    changedFiles: differingFiles(gitRoot, suspects, then),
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
      `${counted(changedFiles.length, "file")} ${comparedBy === "time" ? "changed and not committed" : "changed since"}: ${listed(changedFiles, most * 2)}`,
  ].filter(Boolean);
  if (facts.length === 0) return `${age} The repository has not moved since.`;
  // Committing the work, or the checkpoint itself, gives no reason to doubt it.
  const verdict =
    comparedBy === "commit" && changedFiles.length === 0
      ? "The repository has moved, but the files are as they were:"
      : "The repository has moved, and where they differ the code is right:";
  return [`${age} ${verdict}`, ...facts].join("\n- ");
}
