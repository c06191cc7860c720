import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/project.ts";
import { digest } from "../../system/digest.ts";
import { listed, oneLine } from "../../system/wording.ts";
import type { Privacy } from "../privacy.ts";
import { commitLines, commitOf, currentBranch, isOutsideFable, uncommittedFiles } from "../working-tree.ts";
import type { Stamp } from "./format.ts";

export const MOST_STAMPED_FILES = 300;
const MOST_LISTED_FILES = 20;
const LARGEST_DIGESTED = 8 * 1024 * 1024;

/** Names a file's content, whichever line ends this checkout gives it. A large file counts by its size. */
export function contentMark(path: string): string {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return digest(readlinkSync(path)).slice(0, 8);
    if (!stats.isFile()) return "folder";
    if (stats.size > LARGEST_DIGESTED) return `${stats.size} bytes`;
    return digest(readFileSync(path, "latin1").replaceAll("\r\n", "\n")).slice(0, 8);
  } catch {
    return "gone";
  }
}

/** Where the repository stands: the stamp's fields, and the same as lines for people. Private names are left out. */
export function readPosition(project: Project, privacy: Privacy): Omit<Stamp, "v" | "at"> & { lines: string[] } {
  const { gitRoot } = project;
  const uncommitted = uncommittedFiles(project);
  if (!gitRoot || !uncommitted) return { lines: [] };
  const isPublic = (words: string): boolean => privacy.addedIn(words) === undefined;
  const paths = uncommitted.map(({ path }) => path).filter((path) => isOutsideFable(path) && isPublic(path));
  const checkedOut = currentBranch(project);
  const branch = checkedOut && isPublic(checkedOut) ? checkedOut : undefined;
  const commit = commitOf(project, "HEAD");
  const [described = "none yet"] = commit ? commitLines(project, ["-1"]) : [];
  const marks = paths.slice(0, MOST_STAMPED_FILES).map((path) => [path, contentMark(join(gitRoot, path))]);
  return {
    branch,
    commit,
    files: Object.fromEntries(marks),
    lines: [
      `Branch: ${branch ?? (checkedOut ? "withheld" : "none (detached HEAD)")}`,
      `Commit: ${isPublic(described) ? oneLine(described, 100) : described.split(" ")[0]}`,
      `Uncommitted: ${listed(paths, MOST_LISTED_FILES) || "nothing"}`,
    ],
  };
}
