import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/project.ts";
import { Failure } from "../../system/errors.ts";
import { nulFields } from "../../system/git.ts";
import { oneLine } from "../../system/wording.ts";
import { askGit, commitLines, commitOf, isOutsideFable, uncommittedFiles } from "../working-tree.ts";

export interface FileStat {
  readonly path: string;
  /** Undefined for a binary file. */
  readonly lines: { readonly added: number; readonly removed: number } | undefined;
}

export interface Diffstat {
  /** The commit that the files are compared with, as `hash subject`. Undefined before the first. */
  readonly base: string | undefined;
  readonly commits: readonly string[];
  readonly files: readonly FileStat[];
}

const DEFAULT_BRANCHES = ["origin/HEAD", "main", "master"];
const LARGEST_COUNTED = 16 * 1024 * 1024;

/** Where the branch left the default branch; else HEAD if there is uncommitted work; else the commit before it. */
function likelyBase(project: Project, hasUncommitted: boolean): string | undefined {
  const head = commitOf(project, "HEAD");
  const fork = DEFAULT_BRANCHES.values()
    .map((branch) => askGit(project, ["merge-base", branch, "HEAD"]))
    .find(Boolean);
  if (fork && fork !== head) return fork;
  return hasUncommitted ? head : commitOf(project, "HEAD^");
}

function untrackedStat(root: string, path: string): FileStat {
  const stats = lstatSync(join(root, path));
  const content =
    stats.isFile() && stats.size <= LARGEST_COUNTED ? readFileSync(join(root, path), "latin1") : undefined;
  if (content === undefined || content.includes("\0")) return { path, lines: undefined };
  return { path, lines: { added: content.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0, removed: 0 } };
}

function trackedStat(entry: string): FileStat {
  const [added, removed, ...path] = entry.split("\t");
  return {
    path: path.join("\t"),
    lines: added === "-" ? undefined : { added: Number(added), removed: Number(removed) },
  };
}

/** The working tree, untracked files included, against `since`. Undefined outside git. */
export function measureChange(project: Project, since: string | undefined): Diffstat | undefined {
  const { gitRoot } = project;
  const named = since === undefined ? undefined : commitOf(project, since);
  if (since !== undefined && !named) throw new Failure(`git knows no commit "${oneLine(since)}" here.`);
  const uncommitted = uncommittedFiles(project)?.filter(({ path }) => isOutsideFable(path));
  if (!gitRoot || !uncommitted) return undefined;
  const base = named ?? likelyBase(project, uncommitted.length > 0);
  const tree = base ?? askGit(project, ["hash-object", "-t", "tree", "--stdin"]) ?? "";
  const numstat = askGit(project, ["diff-index", "--numstat", "-z", "--no-renames", "--no-textconv", tree, "--"]);
  if (numstat === undefined) return undefined;
  const untracked = uncommitted.filter(({ status }) => status === "??").map(({ path }) => untrackedStat(gitRoot, path));
  return {
    base: base && commitLines(project, ["-1", base])[0],
    commits: commitLines(project, [base ? `${base}..HEAD` : "HEAD"]),
    files: [...nulFields(numstat).map(trackedStat), ...untracked]
      .filter(({ path }) => isOutsideFable(path))
      .sort((a, b) => a.path.localeCompare(b.path)),
  };
}
