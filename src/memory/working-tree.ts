import type { Project } from "../project/project.ts";
import { gitOutput, nulFields } from "../system/git.ts";

export interface Uncommitted {
  /** From the top of the working tree. */
  readonly path: string;
  /** git's two letters: the first for the index, the second for the working tree, `??` if untracked. */
  readonly status: string;
}

/** What git prints for the project. Undefined outside a repository, and when git fails. */
export function askGit({ gitRoot }: Project, args: readonly string[]): string | undefined {
  return gitRoot && gitOutput(["--literal-pathspecs", ...args], { cwd: gitRoot });
}

export function uncommittedFiles(project: Project, within: readonly string[] = []): Uncommitted[] | undefined {
  const output = askGit(project, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", ...within]);
  if (output === undefined) return undefined;
  return nulFields(output).map((entry) => ({ path: entry.slice(3), status: entry.slice(0, 2) }));
}

/** Notes about the work are not the work. */
export function isOutsideFable(path: string): boolean {
  return !/(^|\/)\.fable\//.test(path);
}

export function currentBranch(project: Project): string | undefined {
  return askGit(project, ["symbolic-ref", "--quiet", "--short", "HEAD"]);
}

/** The commit that a name stands for, if this repository has it. */
export function commitOf(project: Project, name: string): string | undefined {
  return askGit(project, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`]);
}

/** Commits as `hash subject`, newest first. */
export function commitLines(project: Project, selection: readonly string[]): string[] {
  return nulFields(askGit(project, ["log", "-z", "--no-show-signature", "--format=%h %s", ...selection, "--"]) ?? "");
}
