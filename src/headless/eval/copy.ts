import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { shellInvocation } from "../../clients/shell.ts";
import type { Project } from "../../project/project.ts";
import { MINUTE } from "../../system/clock.ts";
import { runProcess } from "../../system/process.ts";
import { discardCopy, withScratchFolder } from "../scratch.ts";
import { mustGit } from "../tree-reader.ts";
import { type EvalTask, type SuiteFile, writeFiles } from "./suite.ts";

const ACCEPT_TIMEOUT_MS = 10 * MINUTE;
const COMMIT = [
  "-c",
  "user.name=fable",
  "-c",
  "user.email=fable@localhost",
  "commit",
  "--no-gpg-sign",
  "--no-verify",
  "--allow-empty",
];

/** A throwaway repository that holds these files as its one commit. */
export function withCopy<T>(files: readonly SuiteFile[], work: (project: Project) => Promise<T>): Promise<T> {
  return withScratchFolder("copy", async (scratch) => {
    const root = join(scratch, "project");
    mkdirSync(root);
    try {
      writeFiles(root, files);
      for (const args of [
        ["init", "-q"],
        ["add", "-A"],
        [...COMMIT, "-qm", "Start"],
      ])
        mustGit(args, root);
      return await work({ cwd: root, root, gitRoot: root, fableDirectory: undefined });
    } finally {
      discardCopy(root);
    }
  });
}

/** Brings in the hidden files, which replace any of the same name, and runs the acceptance command. */
export async function accept(
  task: EvalTask,
  root: string,
  signal: AbortSignal,
): Promise<{ passed: boolean; output: string }> {
  writeFiles(root, task.hidden);
  const run = await runProcess(shellInvocation(task.accept), { cwd: root, timeoutMs: ACCEPT_TIMEOUT_MS, signal });
  return { passed: run.exitCode === 0, output: run.output };
}

export interface Proof {
  readonly task: string;
  readonly failsAsGiven: boolean;
  /** Null for a task without a reference fix. */
  readonly passesWithFix: boolean | null;
}

export async function prove(task: EvalTask, signal: AbortSignal): Promise<Proof> {
  const passes = async (fix: readonly SuiteFile[]): Promise<boolean> =>
    (await withCopy([...task.start, ...fix], ({ root }) => accept(task, root, signal))).passed;
  const failsAsGiven = !(await passes([]));
  return {
    task: task.name,
    failsAsGiven,
    passesWithFix: task.solution.length > 0 ? await passes(task.solution) : null,
  };
}
