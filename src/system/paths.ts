import { holdsAny, isLetter } from "./characters.ts";
import { fs } from "./files.ts";

const MOST_LINKS = 40;
const ON_WINDOWS = process.platform === "win32";
const SEPARATOR = ON_WINDOWS ? "\\" : "/";
/** `/` or `C:\`. */
const ROOT_LENGTH = ON_WINDOWS ? 3 : 1;

/** Loading it takes up to a twentieth of an ordinary hook's time, so tidy paths are handled without it. */
function nodePath(): typeof import("node:path") {
  return require("node:path");
}

/** Whether a path is absolute, on a drive if on Windows, and spelled as `resolve` would spell it. */
function isTidy(path: string): boolean {
  const hasRoot = ON_WINDOWS
    ? isLetter(path.charAt(0)) && path.startsWith(":\\", 1) && !path.includes("/")
    : path.startsWith("/");
  if (!hasRoot || path.length === ROOT_LENGTH) return hasRoot;
  const hasSegment = (name: string): boolean => (path + SEPARATOR).includes(SEPARATOR + name + SEPARATOR);
  return !hasSegment("") && !hasSegment(".") && !hasSegment("..");
}

export function isAbsolutePath(path: string): boolean {
  return isTidy(path) || nodePath().isAbsolute(path);
}

/** As `resolve`: a relative path starts from a folder, by default the current one. */
export function absolutePath(path: string, from = ""): string {
  return isTidy(path) ? path : nodePath().resolve(from, path);
}

/** As `join`, for names that need no tidying. */
export function inside(folder: string, ...names: string[]): string {
  let path = folder;
  for (const name of names) path += path.endsWith(SEPARATOR) ? name : SEPARATOR + name;
  return path;
}

export function parentOf(path: string): string {
  return isTidy(path) ? path.slice(0, Math.max(path.lastIndexOf(SEPARATOR), ROOT_LENGTH)) : nodePath().dirname(path);
}

export function lastName(path: string): string {
  if (!holdsAny(path, "/", "\\", ":")) return path;
  return isTidy(path) ? path.slice(path.lastIndexOf(SEPARATOR) + 1) : nodePath().basename(path);
}

export function homeDirectory(): string | undefined {
  const { HOME, USERPROFILE } = process.env;
  return (ON_WINDOWS ? USERPROFILE || HOME : HOME) || undefined;
}

export function temporaryDirectory(): string {
  const { TMPDIR, TEMP, TMP } = process.env;
  if (ON_WINDOWS) return TEMP || TMP || TMPDIR || "C:\\Windows\\Temp";
  return TMPDIR || TMP || TEMP || "/tmp";
}

/** Whether `path` is `folder` or lies below it, by spelling. Resolve symlinks first where they matter. */
export function isWithin(path: string, folder: string): boolean {
  if (isTidy(path) && isTidy(folder) && inside(path, "").startsWith(inside(folder, ""))) return true;
  const way = nodePath().relative(folder, path);
  return way !== ".." && !way.startsWith(`..${SEPARATOR}`) && !nodePath().isAbsolute(way);
}

/** Relative and with forward slashes, as git and our stored formats spell paths. */
export function portableRelative(folder: string, path: string): string {
  return nodePath().relative(folder, path).replaceAll(SEPARATOR, "/");
}

/** For a path spelled that way: `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function linkTarget(path: string): string | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false }) && fs.readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Resolves every symlink, also in a path whose end does not exist yet or is a dangling link. */
export function realPath(path: string, linksFollowed = 0): string {
  const absolute = absolutePath(path);
  try {
    // Looking first is cheaper than a process's first exception.
    if (fs.existsSync(absolute)) return fs.realpathSync.native(absolute);
  } catch {
    // Its parent may still resolve.
  }
  if (parentOf(absolute) === absolute) return absolute;
  const parent = realPath(parentOf(absolute), linksFollowed);
  const target = linksFollowed < MOST_LINKS ? linkTarget(absolute) : undefined;
  return target ? realPath(absolutePath(target, parent), linksFollowed + 1) : inside(parent, lastName(absolute));
}

/** As with git, the search for a project or a repository never goes up into these. */
export function gitCeilings(): string[] {
  const listed = process.env.GIT_CEILING_DIRECTORIES?.split(ON_WINDOWS ? ";" : ":") ?? [];
  return listed.filter(Boolean).map((folder) => realPath(folder));
}
