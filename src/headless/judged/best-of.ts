import { mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { shellInvocation } from "../../clients/shell.ts";
import type { Project } from "../../project/project.ts";
import { Failure } from "../../system/errors.ts";
import { isLink } from "../../system/files.ts";
import { gitOutput } from "../../system/git.ts";
import { runProcess } from "../../system/process.ts";
import { withScratchFolder } from "../scratch.ts";
import { repositoryReader } from "../tree-reader.ts";
import { applyPatch } from "./apply.ts";
import { Attempt } from "./attempt.ts";
import { type JudgedRun, type RunOutcome, runRounds } from "./rounds.ts";
import { addWorktree, branchesOf, copyEntry, removeWorktrees } from "./worktrees.ts";

interface BestOf {
  readonly repository: Repository;
  readonly attempts: number;
  /** A command line to run in each worktree before its executor starts. */
  readonly setup: string | undefined;
}

type Repository = Project & { readonly gitRoot: string };

/** Often ignored by git, yet they hold the user's permission rules and instructions. */
const LOCAL_SETTINGS = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".fable/config.jsonc",
  "CLAUDE.md",
  "CLAUDE.local.md",
];

export function asRepository(project: Project): Repository {
  const { gitRoot } = project;
  if (!gitRoot) throw new Failure(`--best-of needs git worktrees, and ${project.cwd} is not in a git repository.`);
  if (gitOutput(["rev-parse", "--verify", "HEAD"], { cwd: gitRoot })) return { ...project, gitRoot };
  throw new Failure("--best-of needs git on PATH and a repository with at least one commit.");
}

function copyProject({ gitRoot, root, cwd }: Repository, path: string): Repository {
  const moved = (folder: string): string => join(path, relative(gitRoot, folder));
  addWorktree(gitRoot, path);
  mkdirSync(moved(cwd), { recursive: true });
  for (const folder of new Set([gitRoot, root, cwd])) {
    // A committed link in place of their folder would lead the copy out of the worktree.
    const files = LOCAL_SETTINGS.filter((file) => !isLink(join(moved(folder), dirname(file))));
    for (const file of files) copyEntry(join(folder, file), join(moved(folder), file));
  }
  return { gitRoot: path, root: moved(root), cwd: moved(cwd), fableDirectory: undefined };
}

async function setUp({ client }: JudgedRun, command: string, copy: Project, original: Project): Promise<void> {
  const env = { FABLE_SOURCE_DIR: original.cwd };
  const options = { cwd: copy.cwd, env, timeoutMs: client.timeoutMs, signal: client.meter.signal };
  const { ending, exitCode, output } = await runProcess(shellInvocation(command), options);
  if (exitCode === 0 || ending === "interrupted") return;
  const how = ending === "timeout" ? "timed out" : `exited with status ${exitCode}`;
  throw new Failure(`The set-up command ${how}, so no executor was started.\n${output.slice(-2000).trim()}`.trim());
}

async function prepare(run: JudgedRun, bestOf: BestOf, scratch: string): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (let number = 1; number <= bestOf.attempts && !run.client.meter.signal.aborted; number++) {
    run.client.meter.say(`attempt ${number}`, "preparing a worktree");
    const copy = copyProject(bestOf.repository, join(scratch, `attempt-${number}`));
    if (bestOf.setup) await setUp(run, bestOf.setup, copy, bestOf.repository);
    // Its start is taken after the set-up, whose files are therefore no part of the patch.
    attempts.push(new Attempt(number, copy, repositoryReader(copy.gitRoot, Number.POSITIVE_INFINITY)));
  }
  return attempts;
}

function applyWinner({ record }: JudgedRun, gitRoot: string, outcome: RunOutcome, winner: Attempt): RunOutcome {
  const kept = record.write("winner.patch", winner.patch);
  const conflicts = applyPatch(gitRoot, kept, winner.changes);
  if (conflicts.length === 0) return { ...outcome, message: `${outcome.message} Attempt ${winner.number} is applied.` };
  const won = `Attempt ${winner.number} won, but it conflicts with your files as they are now.`;
  return {
    ...outcome,
    ending: "conflict",
    message: `${won} Nothing was applied. Its patch is kept: ${kept}`,
    findings: conflicts,
  };
}

/** Several attempts in worktrees of their own. Only the winner's changes reach the user's files. */
export function runBestOf(run: JudgedRun, bestOf: BestOf): Promise<RunOutcome> {
  const { gitRoot } = bestOf.repository;
  const branches = branchesOf(gitRoot);
  removeWorktrees(gitRoot);
  return withScratchFolder("attempts", async (scratch) => {
    try {
      const outcome = await runRounds(run, await prepare(run, bestOf, scratch), scratch);
      return outcome.winner ? applyWinner(run, gitRoot, outcome, outcome.winner) : outcome;
    } finally {
      removeWorktrees(gitRoot, branches);
    }
  });
}
