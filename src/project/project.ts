import { isFolder, linkStatOf, statOf } from "../system/files.ts";
import { inside, isWithin, parentOf, realPath } from "../system/paths.ts";

export interface Project {
  /** The working directory, with symlinks resolved like every path here. */
  readonly cwd: string;
  /** Where checks run: beside `.fable/`, else the top of the working tree, else the folder that Claude Code opened. */
  readonly root: string;
  /** The top of the nearest working tree, which may be a linked worktree or a submodule. */
  readonly gitRoot: string | undefined;
  /** Undefined until the project has a `.fable/`. */
  readonly fableDirectory: string | undefined;
  /** That folder is a symlink, so its files may lie outside the project. */
  readonly fableIsLink?: boolean;
}

function openedFolder(cwd: string): string {
  const opened = process.env.CLAUDE_PROJECT_DIR && realPath(process.env.CLAUDE_PROJECT_DIR);
  return opened && isWithin(cwd, opened) ? opened : cwd;
}

/** Looks at the disk only: starting git would cost more than the rest of an ordinary hook. */
export function findProject(start: string): Project {
  const cwd = realPath(start);
  let gitRoot: string | undefined;
  let owner: string | undefined;
  let fableIsLink = false;
  let insideRepository = false;
  for (let folder = cwd; !insideRepository; folder = parentOf(folder)) {
    const dotFable = owner ? undefined : linkStatOf(inside(folder, ".fable"));
    if (dotFable?.isDirectory() || (dotFable && isFolder(inside(folder, ".fable")))) {
      owner = folder;
      fableIsLink = dotFable.isSymbolicLink();
    }
    const dotGit = statOf(inside(folder, ".git"));
    if (dotGit) gitRoot ??= folder;
    insideRepository = dotGit?.isDirectory() === true;
    if (parentOf(folder) === folder) break;
  }
  // A worktree or submodule shares the `.fable/` of a repository around it, but not of a mere folder around it.
  const shared = owner !== undefined && gitRoot !== undefined && !isWithin(owner, gitRoot);
  const fableDirectory = owner && (!shared || insideRepository) ? inside(owner, ".fable") : undefined;
  const root = (shared ? gitRoot : (owner ?? gitRoot)) ?? openedFolder(cwd);
  return { cwd, root, gitRoot, fableDirectory, fableIsLink };
}
