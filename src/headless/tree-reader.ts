import { join } from "node:path";
import type { Project } from "../project/project.ts";
import { capture } from "../snapshots/capture.ts";
import { type FileChange, readRawChanges } from "../snapshots/changes.ts";
import { SnapshotStore } from "../snapshots/store.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { MINUTE } from "../system/clock.ts";
import { Failure } from "../system/errors.ts";
import { makePrivateDirectory } from "../system/files.ts";
import { type GitOptions, git } from "../system/git.ts";
import { homeDirectory, realPath } from "../system/paths.ts";
import { oneLine } from "../system/wording.ts";

/** Names the states of a folder's files, and compares them. Each method throws a `Failure` that names the cause. */
export interface TreeReader {
  now(): string;
  /** A patch that `git apply` takes, binary files included. */
  patch(from: string, to: string): Buffer;
  changes(from: string, to: string): FileChange[];
}

export const GIT_BUDGET_MS = 5 * MINUTE;
const COMPARE = ["diff-tree", "-r", "--no-renames", "--no-color"];
const NOT_SOURCE = ["node_modules/", ".venv/", "__pycache__/"];

export function mustGit(args: readonly string[], cwd: string, options: Pick<GitOptions, "env" | "input"> = {}): Buffer {
  const result = git(args, { ...options, cwd, timeoutMs: GIT_BUDGET_MS });
  if (result.status === "ok") return result.bytes;
  if (result.status === "missing") throw new Failure("git was not found on PATH. fable needs it to see what changes.");
  throw new Failure(`git failed in ${cwd}: ${oneLine(result.stderr) || "it did not finish."}`);
}

function comparing(run: (args: readonly string[]) => Buffer): Omit<TreeReader, "now"> {
  return {
    patch: (from, to) => run([...COMPARE, "-p", "--binary", from, to]),
    changes: (from, to) => readRawChanges(run([...COMPARE, "-z", from, to]).toString()),
  };
}

export function repositoryReader(gitRoot: string, maxFileMiB: number): TreeReader {
  const store = (): SnapshotStore => new SnapshotStore(gitRoot, GIT_BUDGET_MS);
  const limits = { maxFileMiB, maxIgnoredMiB: Infinity, maxTotalMiB: Infinity };
  return { now: () => capture(store(), limits).snapshot.tree, ...comparing((args) => store().git(args).bytes) };
}

/** For a folder that is no repository: git's own files go to `scratch`, and the folder is only read. */
function plainFolderReader(root: string, scratch: string): TreeReader {
  const env = { GIT_DIR: makePrivateDirectory(join(scratch, "git")), GIT_WORK_TREE: root };
  const run = (args: readonly string[]): Buffer => mustGit(args, root, { env });
  run(["init", "-q"]);
  writeAtomically(join(env.GIT_DIR, "info", "exclude"), NOT_SOURCE.join("\n"));
  return {
    now(): string {
      run(["-c", "core.autocrlf=false", "add", "-A"]);
      return run(["write-tree"]).toString().trim();
    },
    ...comparing(run),
  };
}

/** Snapshots do not see a folder that its repository ignores, nor untracked files in a home that is a repository. */
function isOutOfSight(cwd: string, gitRoot: string): boolean {
  if (cwd === gitRoot) return false;
  const home = homeDirectory();
  return (
    (home !== undefined && realPath(home) === gitRoot) || git(["check-ignore", "-q", cwd], { cwd }).status === "ok"
  );
}

export function treeReader({ gitRoot, root, cwd }: Project, maxFileMiB: number, scratch: string): TreeReader {
  if (!gitRoot) return plainFolderReader(root, scratch);
  return isOutOfSight(cwd, gitRoot) ? plainFolderReader(cwd, scratch) : repositoryReader(gitRoot, maxFileMiB);
}
