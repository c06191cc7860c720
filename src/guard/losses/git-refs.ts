import { UNKNOWN } from "../../shell/command.ts";
import { nulFields } from "../../system/git.ts";
import { counted } from "../../system/wording.ts";
import type { Objection } from "../objection.ts";
import type { Repository } from "./repository.ts";

const TRUNK = /^(main|master|trunk|develop|dev|production|prod|staging|stable|release([/-].*)?|gh-pages)$/;
const MOST_COMPARED_FILES = 200;

/** Without a name, every stash goes. */
export function judgeStashDrop(stash: string | undefined, repository: Repository): Objection[] {
  const instead = "Apply it first, or keep it on a branch with `git stash branch NAME`.";
  if (stash !== undefined && repository.appliedStashes.includes(stash)) return [];
  const justMade =
    repository.preparations.some(({ action }) => action === "stash") && (stash ?? "stash@{0}") === "stash@{0}";
  repository.preparations = repository.preparations.filter(({ action }) => !justMade || action !== "stash");
  const stashed = justMade ? repository.unsaved({ cwd: repository.root, pathspecs: [] }, false) : [];
  const lost = repository
    .lines(["stash", "list", "--format=%gd: %gs"])
    .filter((line) => stash === undefined || line.startsWith(`${stash}:`))
    .filter((line) => !isInWorkingTree(line.slice(0, line.indexOf(":")), repository));
  if (stashed?.length) lost.unshift("the changes that this command has just stashed");
  return lost.length > 0 ? [{ rule: "guard-loss", what: "drop stashed work", lost, instead }] : [];
}

function isInWorkingTree(stash: string, repository: Repository): boolean {
  // A third parent holds untracked files.
  return !repository.isRevision(`${stash}^3`) && hasSameFiles([`${stash}^`, stash], [stash], repository);
}

/** Whether the files that differ across `changed` are the same across `compared`. */
function hasSameFiles(changed: readonly string[], compared: readonly string[], repository: Repository): boolean {
  const diff = ["diff", "--no-ext-diff", "--no-textconv", "--no-renames"];
  const files = nulFields(repository.ask([...diff, "--name-only", "-z", ...changed, "--"]) ?? "");
  if (files.length === 0 || files.length > MOST_COMPARED_FILES) return false;
  return repository.ask([...diff, "--patch", ...compared, "--", ...files.map((file) => `:(literal)${file}`)]) === "";
}

export function judgeBranchDeletion(names: readonly string[], repository: Repository): Objection[] {
  const existing = new Set(repository.lines(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]));
  const branches = names.filter((name) => existing.has(name));
  const kept = repository.keptRevisions.filter((name) => repository.isRevision(name));
  const others = [...kept, ...branches.map((name) => `--exclude=${name}`), "--branches", "--remotes", "--tags"];
  const lost = branches.flatMap((name) => {
    const ref = `refs/heads/${name}`;
    const commits = Number(repository.ask(["rev-list", "--count", ref, "--not", ...others, "--"]));
    return commits > 0 && !isSquashedInto("HEAD", ref, repository)
      ? [`${name} (${counted(commits, "commit")} found nowhere else)`]
      : [];
  });
  const instead = "Merge or push it first, or keep its commits with `git tag archive/NAME NAME`.";
  return lost.length > 0 ? [{ rule: "guard-loss", what: "delete a branch that is not merged", lost, instead }] : [];
}

/** A squash or a rebase brings a branch's changes over without its commits. */
function isSquashedInto(target: string, ref: string, repository: Repository): boolean {
  if (repository.ask(["rev-parse", "--symbolic-full-name", target])?.trim() === ref) return false;
  const picks = repository.lines(["cherry", target, ref]);
  return (
    (picks.length > 0 && picks.every((line) => line.startsWith("-"))) ||
    hasSameFiles([`${target}...${ref}`], [target, ref], repository)
  );
}

/** Only a branch that is known to be merged into the remote's trunk may go unasked. */
export function judgeRemoteDeletion(remote: string, name: string, repository: Repository | undefined): Objection[] {
  const branch = name.replace(/^refs\/heads\//, "");
  if (repository && !TRUNK.test(branch) && isMergedOnRemote(remote, branch, repository)) return [];
  return [
    {
      rule: "guard-history",
      what: `delete ${branch.includes(UNKNOWN) ? "branches" : branch} from ${remote}, where others may depend on it`,
      instead: "Check that it is merged, and leave the deletion to the user.",
    },
  ];
}

function isMergedOnRemote(remote: string, branch: string, repository: Repository): boolean {
  const ref = [`refs/remotes/${remote}/${branch}`, `refs/heads/${branch}`].find((each) => repository.isRevision(each));
  const trunks = ["HEAD", "main", "master"].map((name) => `refs/remotes/${remote}/${name}`);
  const trunk = trunks.find((each) => repository.isRevision(each));
  if (!ref || !trunk) return false;
  return (
    repository.ask(["merge-base", "--is-ancestor", ref, trunk]) !== undefined || isSquashedInto(trunk, ref, repository)
  );
}
