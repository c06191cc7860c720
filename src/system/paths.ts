import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { digest } from "./digest.ts";

const MOST_LINKS = 40;

export function homeDirectory(): string | undefined {
  const { HOME, USERPROFILE } = process.env;
  return (process.platform === "win32" ? USERPROFILE || HOME : HOME) || undefined;
}

export function temporaryDirectory(): string {
  const { TMPDIR, TEMP, TMP } = process.env;
  if (process.platform === "win32") return TEMP || TMP || TMPDIR || "C:\\Windows\\Temp";
  return TMPDIR || TMP || TEMP || "/tmp";
}

/** Whether `path` is `folder` or lies below it, by spelling. Resolve symlinks first where they matter. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Relative and with forward slashes, as git and our stored formats spell paths. */
export function portableRelative(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** For a path spelled that way: `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Resolves every symlink, also in a path whose end does not exist yet or is a dangling link. */
export function realPath(path: string, linksFollowed = 0): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    if (dirname(absolute) === absolute) return absolute;
    const parent = realPath(dirname(absolute), linksFollowed);
    const target = linksFollowed < MOST_LINKS ? linkTarget(absolute) : undefined;
    return target ? realPath(resolve(parent, target), linksFollowed + 1) : join(parent, basename(absolute));
  }
}

/** One harmless path segment for a name from outside. Plain names stay as they are; distinct names stay distinct. */
export function safeFileName(name: string): string {
  if (/^\w[\w-]{0,79}$/.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name)) return name;
  return `${name.replace(/[^\w-]+/g, "_").slice(0, 40)}~${digest(name)}`;
}
