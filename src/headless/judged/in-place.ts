import type { Project } from "../../project/project.ts";
import { withScratchFolder } from "../scratch.ts";
import { treeReader } from "../tree-reader.ts";
import { Attempt } from "./attempt.ts";
import { type JudgedRun, playRounds, type RunOutcome } from "./rounds.ts";

/** One attempt, on the project's own files. Its changes stay there, whether it passes or not. */
export function runInPlace(run: JudgedRun, project: Project, maxFileMiB: number): Promise<RunOutcome> {
  return withScratchFolder("run", (scratch) => {
    const attempt = new Attempt(1, project, treeReader(project, maxFileMiB, scratch));
    return playRounds(run, [attempt], project.gitRoot ?? project.root);
  });
}
