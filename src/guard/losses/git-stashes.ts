import type { GitChange } from "../../programs/effect.ts";
import type { Command } from "../../shell/command.ts";
import type { Objection } from "../objections.ts";
import type { Site } from "./disk-state.ts";
import type { Repository } from "./repository.ts";

function idOf(stash: string, repository: Repository): string | undefined {
  return repository.lines(["rev-parse", "--verify", "--quiet", "--end-of-options", stash])[0];
}

function filesOf(stash: string, repository: Repository): string[] {
  return repository.changedFiles([`${stash}^`, stash]);
}

/** git refuses to apply a stash over changed files. Otherwise it applies it, if only with conflicts. */
export function noteApplied(
  { stash, pops }: Extract<GitChange, { kind: "apply-stash" }>,
  { repository, disk }: Site,
): void {
  // After a `git stash` in the same line, the name is that of a stash that is not there yet.
  if (!repository.preparations.some(({ action }) => action === "stash")) {
    const id = idOf(stash, repository);
    const pathspecs = id ? filesOf(id, repository) : [];
    if (pathspecs.length === 0 || repository.unsaved({ cwd: repository.root, pathspecs }, false)?.length !== 0) return;
    disk.made.add(`the stash ${id}`, false);
  }
  // After a pop, the same name is that of the next stash.
  repository.stashesOfThisLine.set(stash, pops ? "popped" : "applied");
}

/** Without a name, every stash goes. */
export function judgeStashDrop(stash: string | undefined, command: Command, site: Site): Objection[] {
  const { repository } = site;
  const inThisLine = stash === undefined ? undefined : repository.stashesOfThisLine.get(stash);
  if (inThisLine === "applied" && !command.afterFailure) return [];
  const justMade =
    repository.preparations.some(({ action }) => action === "stash") && (stash ?? "stash@{0}") === "stash@{0}";
  repository.preparations = repository.preparations.filter(({ action }) => !justMade || action !== "stash");
  const stashed = justMade ? repository.unsaved({ cwd: repository.root, pathspecs: [] }, false) : [];
  const lost = repository
    .lines(["stash", "list", "--format=%gd: %gs"])
    .filter((line) => stash === undefined || line.startsWith(`${stash}:`))
    .filter((line) => inThisLine !== undefined || !isApplied(line.slice(0, line.indexOf(":")), site));
  if (stashed?.length) lost.unshift("the changes that this command has just stashed");
  const instead =
    "Apply it in a command of its own and resolve any conflicts first, or keep it with `git stash branch NAME`.";
  return lost.length > 0 ? [{ rule: "guard-loss", what: "drop stashed work", lost, instead }] : [];
}

/** Whether its changes are in the working tree, as they were or merged with others. */
function isApplied(stash: string, { repository, disk }: Site): boolean {
  const files = filesOf(stash, repository);
  if (files.length === 0) return false;
  // A third parent holds untracked files.
  if (!repository.isRevision(`${stash}^3`) && repository.differsIn(files, [stash]) === false) return true;
  const appliedAt = disk.made.timeOf(`the stash ${idOf(stash, repository)}`);
  if (appliedAt === undefined && !wasInConflict(stash, repository)) return false;
  // A reset may have thrown the merged changes away since.
  const since = appliedAt === undefined ? `^${stash}^` : `--max-age=${Math.floor(appliedAt / 1000)}`;
  return (
    repository.differsIn(files, ["HEAD"]) === true ||
    repository.lines(["rev-list", "-1", since, "HEAD", "--", ...files]).length > 0
  );
}

/** The index remembers the sides of each conflict that was resolved. The third is the stash's. */
function wasInConflict(stash: string, repository: Repository): boolean {
  return repository.lines(["ls-files", "--resolve-undo"]).some((line) => {
    const [, id, path] = /^\d+ (\w+) 3\t(.*)/.exec(line) ?? [];
    return id !== undefined && idOf(`${stash}:${path}`, repository) === id;
  });
}
