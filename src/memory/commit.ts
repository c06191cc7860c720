import { lstatSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_FILES } from "../clients/index.ts";
import { fablePath } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import type { Handlers } from "../project/rule.ts";
import { notify } from "../project/verdict.ts";
import { SECOND } from "../system/clock.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { git } from "../system/git.ts";
import { gitLayout } from "../system/git-layout.ts";
import { isWithin, portableRelative } from "../system/paths.ts";
import { counted, listed, oneLine } from "../system/wording.ts";
import { Privacy } from "./privacy.ts";
import { currentBranch, uncommittedFiles } from "./working-tree.ts";

/** From the folder that holds `.fable/`. Config and the ledger steer the gates, so a person commits those. */
const NOTES = /^\.fable\/(?:CHECKPOINT|DECISIONS|LESSONS|INSIGHTS|WORKLOG|PROGRESS|INDEX|(?:raw|checkpoints)\/.+)\.md$/;
const UNFINISHED = [
  "MERGE_HEAD",
  "rebase-merge",
  "rebase-apply",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
  "sequencer",
  "BISECT_LOG",
];
/** The repository's hooks run within this, and the client waits a little longer. */
const COMMIT_TIMEOUT_MS = 45 * SECOND;

function isMemory(path: string): boolean {
  return path === PROJECT_FILES.instructions || NOTES.test(path);
}

/** A commit on a detached HEAD would be lost, and one in the middle of a merge or rebase would become part of it. */
function isBetweenOperations(project: Project, gitRoot: string): boolean {
  const { gitDirectory } = gitLayout(gitRoot);
  return currentBranch(project) !== undefined && !UNFINISHED.some((name) => statOf(join(gitDirectory, name)));
}

/** Undefined when it worked, else the reason. The index is left as it was found. */
function commitOnly(cwd: string, paths: readonly string[], untracked: readonly string[]): string | undefined {
  const run = (args: readonly string[], given: readonly string[]): string | undefined => {
    if (given.length === 0) return undefined;
    const pathspecs = given.map((path) => `:(literal)${path}`);
    const result = git([...args, "--", ...pathspecs], { cwd, trusted: true, timeoutMs: COMMIT_TIMEOUT_MS });
    if (result.status === "ok") return undefined;
    return result.status === "timeout"
      ? "git took too long."
      : oneLine(result.stderr || result.stdout) || "git refused.";
  };
  const notAdded = run(["add", "--intent-to-add"], untracked);
  if (notAdded) return notAdded;
  const notCommitted = run(["commit", "--quiet", "--only", "--message", "Update the project's memory"], paths);
  if (notCommitted) run(["rm", "--cached", "--quiet", "--force"], untracked);
  return notCommitted;
}

export default {
  SessionEnd(_event, { project, config }) {
    const { gitRoot } = project;
    const owner = fablePath(project, "..");
    if (!gitRoot || !isWithin(owner, gitRoot) || !isBetweenOperations(project, gitRoot)) return undefined;
    const places = [".fable", PROJECT_FILES.instructions].map((name) => portableRelative(gitRoot, join(owner, name)));
    // A file with staged changes is part of a commit that the user is preparing.
    const changed = (uncommittedFiles(project, places) ?? [])
      .filter(({ status }) => status === " M" || status === "??")
      .filter(({ path }) => isMemory(portableRelative(owner, join(gitRoot, path))))
      .filter(({ path }) => lstatSync(join(gitRoot, path)).isFile());
    const privacy = new Privacy(config);
    const held = changed.filter(({ path }) => privacy.addedIn(readTextFile(join(gitRoot, path))?.text ?? ""));
    const ready = changed.filter((file) => !held.includes(file));
    const pathsOf = (files: typeof changed): string[] => files.map(({ path }) => path);
    const failure = commitOnly(gitRoot, pathsOf(ready), pathsOf(ready.filter(({ status }) => status === "??")));
    const outcome = failure
      ? `The memory was not committed: ${failure}`
      : `Committed ${counted(ready.length, "memory file")}.`;
    return [
      ...(ready.length > 0 ? [notify(outcome)] : []),
      ...(held.length > 0 ? [notify(`Not committed, because of private text inside: ${listed(pathsOf(held))}.`)] : []),
    ];
  },
} satisfies Handlers;
