// A receipt needs a `git status`, which takes as long as loading the rules and reading the command. So both run at once.
import type { Project } from "../project/project.ts";
import { type StartedGit, startGit } from "../system/git.ts";
import { homeDirectory, realPath } from "../system/paths.ts";

const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];

const started = new WeakMap<Project, StartedGit>();

export function statusArguments(root: string): string[] {
  // In a home that is itself a repository, everything the user owns would count as untracked.
  const home = homeDirectory();
  const untracked = home && realPath(home) === root ? ["-uno"] : ["-uall", "--ignored=matching"];
  return [...STATUS, "--ignore-submodules=all", ...untracked];
}

/** For a hook call that will probably take a snapshot. */
export function startStatus(project: Project): Disposable | undefined {
  const { gitRoot: cwd } = project;
  const running = cwd === undefined ? undefined : startGit(statusArguments(cwd), { cwd });
  if (running) started.set(project, running);
  return running;
}

export function startedStatus(project: Project, root: string): StartedGit | undefined {
  return root === project.gitRoot ? started.get(project) : undefined;
}
