import { UNKNOWN } from "../../shell/command.ts";
import { SECOND } from "../../system/clock.ts";
import { counted } from "../../system/wording.ts";
import type { Objection } from "../objections.ts";
import type { Site } from "./disk-state.ts";
import type { Repository } from "./repository.ts";

const TRUNK = /^(main|master|trunk|develop|dev|production|prod|staging|stable|release([/-].*)?|gh-pages)$/;
const TRUNK_NAMES = ["HEAD", "main", "master"];
const MOST_SEARCHED_COMMITS = 100;

function thingOf(ref: string, { root }: Repository): string {
  return `${ref} in ${root}`;
}

/** A name that is taken, here or on a remote, does not become the session's by being used again. */
export function noteNewRef(ref: string, { repository, disk }: Site): void {
  if (ref.includes(UNKNOWN)) return;
  const holders = repository.ask(["for-each-ref", "--count=1", ref, ref.replace(/^refs\/heads\//, "refs/remotes/*/")]);
  if (holders === "") disk.made.add(thingOf(ref, repository), false);
}

/** Whether the session made a branch, and every commit that has been added to it since. */
function isOwnBranch(name: string, ref: string, others: readonly string[], { repository, disk }: Site): boolean {
  const madeAt = disk.made.timeOf(thingOf(`refs/heads/${name}`, repository));
  if (madeAt === undefined) return false;
  const times = repository
    .lines(["rev-list", "--timestamp", ref, "--not", ...others, "--"])
    .map((line) => Number.parseInt(line, 10) * SECOND);
  return times.every((time) => time + SECOND <= madeAt || disk.session.wasAtWork(time, SECOND));
}

export function judgeBranchDeletion(names: readonly string[], site: Site): Objection[] {
  const { repository } = site;
  const existing = new Set(repository.lines(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]));
  const branches = names.filter((name) => existing.has(name));
  const kept = repository.keptRevisions.filter((name) => repository.isRevision(name));
  const others = [...kept, ...branches.map((name) => `--exclude=${name}`), "--branches", "--remotes", "--tags"];
  const lost = branches.flatMap((name) => {
    const ref = `refs/heads/${name}`;
    const commits = Number(repository.ask(["rev-list", "--count", ref, "--not", ...others, "--"]));
    if (!(commits > 0) || isOwnBranch(name, ref, others, site)) return [];
    const isSquashed = trunksBesides(branches, repository).some((trunk) => isSquashedInto(trunk, ref, repository));
    return isSquashed ? [] : [`${name} (${counted(commits, "commit")} found nowhere else)`];
  });
  const instead = "Merge or push it first, or keep its commits with `git tag archive/NAME NAME`.";
  return lost.length > 0 ? [{ rule: "guard-loss", what: "delete a branch that is not merged", lost, instead }] : [];
}

/** The commits of the branches that others are merged into, here and on the remotes. */
function trunksBesides(doomed: readonly string[], repository: Repository): string[] {
  const current = repository.lines(["symbolic-ref", "--quiet", "--short", "HEAD"]);
  const local = [...current, "main", "master"].filter((name) => !doomed.includes(name));
  const refs = [...local.map((name) => `refs/heads/${name}`), ...TRUNK_NAMES.map((name) => `refs/remotes/*/${name}`)];
  return [...new Set(repository.lines(["for-each-ref", "--format=%(objectname)", ...refs]))];
}

/** A squash or a rebase brings a branch's changes over without its commits, and the trunk may have moved on since. */
function isSquashedInto(trunk: string, ref: string, repository: Repository): boolean {
  const picks = repository.lines(["cherry", trunk, ref]);
  if (picks.length > 0 && picks.every((line) => line.startsWith("-"))) return true;
  const files = repository.changedFiles([`${trunk}...${ref}`]);
  if (files.length === 0) return false;
  if (repository.differsIn(files, [trunk, ref]) === false) return true;
  const patchIds = (...question: string[]): string[] => {
    const patches = repository.ask([...question, "--patch", "-U0", "--no-renames", "--no-color", "--", ...files]);
    return (patches && repository.ask(["patch-id", "--stable"], repository.root, patches)?.match(/^\w+/gm)) || [];
  };
  const [whole] = patchIds("diff", `${trunk}...${ref}`);
  return (
    whole !== undefined &&
    patchIds("log", `-${MOST_SEARCHED_COMMITS}`, "--format=commit %H", `${ref}..${trunk}`).includes(whole)
  );
}

/** What the session made may go unasked, and a branch that is known to be merged into the remote's trunk. */
export function judgeRemoteDeletion(remote: string, name: string, site: Site | undefined): Objection[] {
  const short = name.replace(/^refs\/heads\//, "");
  if (
    site &&
    !TRUNK.test(short) &&
    (isOwnOnRemote(remote, short, site) || isMergedOnRemote(remote, short, site.repository))
  )
    return [];
  return [
    {
      rule: "guard-history",
      what: `delete ${short.includes(UNKNOWN) ? "branches" : short} from ${remote}, where others may depend on it`,
      instead: "Leave the deletion to the user.",
    },
  ];
}

function isOwnOnRemote(remote: string, name: string, site: Site): boolean {
  const tag = `refs/tags/${name.replace(/^refs\/tags\//, "")}`;
  if (site.disk.made.timeOf(thingOf(tag, site.repository)) !== undefined) return true;
  const trunk = trunkOf(remote, site.repository);
  return isOwnBranch(name, `refs/remotes/${remote}/${name}`, trunk ? [trunk] : [], site);
}

function isMergedOnRemote(remote: string, branch: string, repository: Repository): boolean {
  const ref = [`refs/remotes/${remote}/${branch}`, `refs/heads/${branch}`].find((each) => repository.isRevision(each));
  const trunk = trunkOf(remote, repository);
  if (!ref || !trunk) return false;
  return (
    repository.ask(["merge-base", "--is-ancestor", ref, trunk]) !== undefined || isSquashedInto(trunk, ref, repository)
  );
}

function trunkOf(remote: string, repository: Repository): string | undefined {
  return TRUNK_NAMES.map((name) => `refs/remotes/${remote}/${name}`).find((ref) => repository.isRevision(ref));
}
