import { openedFolder } from "../clients/index.ts";
import { dotGitOf, fs, isFolder, linkStatOf, statOf } from "../system/files.ts";
import { gitCeilings, homeDirectory, inside, isWithin, parentOf, portableRelative, realPath } from "../system/paths.ts";

export interface Project {
  /** The working directory, with symlinks resolved like every path here. */
  readonly cwd: string;
  /** Where checks run: beside `.fable/`, else the top of the working tree, else the folder that the client opened. */
  readonly root: string;
  /** The top of the nearest working tree, which may be a linked worktree or a submodule. */
  readonly gitRoot: string | undefined;
  /** Undefined until the project has a `.fable/`. */
  readonly fableDirectory: string | undefined;
  /** That folder is a symlink, so its files may lie outside the project. */
  readonly fableIsLink?: boolean;
}

function openedAround(cwd: string): string {
  const given = openedFolder();
  const opened = given && realPath(given);
  return opened && isWithin(cwd, opened) ? opened : cwd;
}

/** A repository of dotfiles spans the whole home, but is no part of a project of which it tracks nothing. */
function isOnlyUnderDotfiles(folder: string, gitRoot: string): boolean {
  if (isWithin(gitRoot, folder) || gitRoot !== realPath(homeDirectory() ?? folder)) return false;
  const index = inside(gitRoot, ".git", "index");
  const entries = statOf(index)?.isFile() ? fs.readFileSync(index, "latin1") : "";
  const name = Buffer.from(`${portableRelative(gitRoot, folder)}/`).toString("latin1");
  // In the index a path follows its length, whose first byte is 0.
  for (let at = entries.indexOf(name); at >= 0; at = entries.indexOf(name, at + 1))
    if (entries[at - 2] === "\0") return false;
  return true;
}

/** Looks at the disk only: starting git would cost more than the rest of an ordinary hook. */
export function findProject(start: string): Project {
  const cwd = realPath(start);
  let gitRoot: string | undefined;
  let owner: string | undefined;
  let fableIsLink = false;
  let insideRepository = false;
  const stops = gitCeilings();
  for (let folder = cwd; !insideRepository; folder = parentOf(folder)) {
    const dotFable = owner ? undefined : linkStatOf(inside(folder, ".fable"));
    if (dotFable?.isDirectory() || (dotFable && isFolder(inside(folder, ".fable")))) {
      owner = folder;
      fableIsLink = dotFable.isSymbolicLink();
    }
    const dotGit = dotGitOf(folder);
    if (dotGit) gitRoot ??= folder;
    insideRepository = dotGit === "repository";
    if (parentOf(folder) === folder || stops.includes(parentOf(folder))) break;
  }
  if (gitRoot && gitRoot !== cwd && isOnlyUnderDotfiles(owner ?? openedAround(cwd), gitRoot)) gitRoot = undefined;
  // A worktree or submodule shares the `.fable/` of a repository around it, but not of a mere folder around it.
  const shared = owner !== undefined && gitRoot !== undefined && !isWithin(owner, gitRoot);
  const fableDirectory = owner && (!shared || insideRepository) ? inside(owner, ".fable") : undefined;
  const root = (shared ? gitRoot : (owner ?? gitRoot)) ?? openedAround(cwd);
  return { cwd, root, gitRoot, fableDirectory, fableIsLink };
}
