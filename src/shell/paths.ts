import { posix } from "node:path";
import { dotGitOf } from "../system/files.ts";
import { gitCeilings, homeDirectory, realPath } from "../system/paths.ts";
import type { Command, Word } from "./command.ts";

const LONGEST_PATH = 4096;
const DRIVE = /^[a-z]:(?=[/\\]|$)/i;

/** The one spelling that readers and the guard use: forward slashes, no trailing slash, `C:/` for a drive. */
export function tidyPath(path: string, platform: string = process.platform): string {
  let spelled = platform === "win32" || DRIVE.test(path) ? path.replaceAll("\\", "/") : path;
  // Git Bash and Cygwin spell C:\Users as /c/Users and /cygdrive/c/Users.
  if (platform === "win32")
    spelled = spelled.replace(/^\/\/[?.]\/(?=[a-z]:)|^(?:\/cygdrive)?\/([a-z])(?=\/|$)/i, asDrive);
  const drive = DRIVE.exec(spelled)?.[0] ?? "";
  const isShare = platform === "win32" && /^\/\/[^/]/.test(spelled);
  const rest = posix.normalize(drive ? `/${spelled.slice(2)}` : spelled);
  return `${isShare ? "/" : drive.toUpperCase()}${rest.length > 1 ? rest.replace(/\/$/, "") : rest}`;
}

function asDrive(_match: string, letter: string | undefined): string {
  return letter ? `${letter}:` : "";
}

/** Undefined for a relative path when the folder is not known, and for text that is too long to be a path. */
export function resolvePath(cwd: string | undefined, path: string): string | undefined {
  const whole = isAbsolutePath(path) ? path : cwd && `${cwd}/${path}`;
  return whole && whole.length <= LONGEST_PATH ? tidyPath(whole) : undefined;
}

export function isAbsolutePath(path: string): boolean {
  return path.startsWith("/") || DRIVE.test(path) || (process.platform === "win32" && path.startsWith("\\"));
}

export function parentPath(path: string): string {
  return tidyPath(`${path}/..`);
}

/** The nearest folder at or above the path that holds a `.git`. */
export function repositoryRoot(path: string): string | undefined {
  const stops = gitCeilings().map((folder) => tidyPath(folder));
  for (let folder = path; ; folder = parentPath(folder)) {
    if (dotGitOf(folder)) return folder;
    if (parentPath(folder) === folder || stops.includes(parentPath(folder))) return undefined;
  }
}

/** With symlinks followed, and in the disk's own case where that ignores case. */
export function resolved(path: string): string {
  return process.platform !== "win32" && !path.startsWith("/") ? path : tidyPath(realPath(path));
}

export function pathOf(word: Word, command: Command): string | undefined {
  return word.text === "" ? undefined : resolvePath(command.cwd, word.text);
}

export function isBelow(path: string, folder: string): boolean {
  return path !== folder && path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

export function isAtOrBelow(path: string, folder: string): boolean {
  return path === folder || isBelow(path, folder);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

const SYSTEM_FOLDER =
  /^(?:\/private)?\/(?:bin|boot|dev|etc|home|lib\w*|opt|proc|root|run|sbin|srv|sys|usr(?:\/(?:s?bin|lib\w*|share|include|local))?|var(?:\/(?:lib|log))?|System|Library|Applications|Users)?$/;
const SYSTEM_FILE = /^\/(?:etc\/(?:passwd|shadow|sudoers(?:\.d)?|ssh|pam\.d)|(?:usr\/)?bin\/(?:sudo|su|sh|bash))$/;
const WINDOWS_FOLDER = /^[a-z]:\/?(?:windows(?:\/.*)?|program files(?: \(x86\))?|programdata|users)?$/i;
const HOME = /^(?:\/home|\/Users|[a-z]:\/users)\/[^/]+$/i;

/** `/etc/*` reaches what `/etc` does. */
export function reachedPath(target: Word, command: Command): string {
  if (target.text === "") return "";
  return resolvePath(command.cwd, target.text.replace(/(^|[\\/])\*$/, "$1.")) ?? "";
}

export function isSystem(path: string): boolean {
  return SYSTEM_FOLDER.test(path) || SYSTEM_FILE.test(path) || WINDOWS_FOLDER.test(path);
}

export function isHome(path: string): boolean {
  return HOME.test(path) || path === tidyPath(homeDirectory() ?? "/");
}
