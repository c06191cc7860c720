import type { Stats } from "node:fs";
import { decodeText, isPlainUtf8, type TextFile, utf8File } from "./encoding.ts";
import { errorCode, Failure } from "./errors.ts";

/** For the modules of an ordinary hook. An `import` would first make a binding for every export of `node:fs`. */
export const fs: typeof import("node:fs") = require("node:fs");

const LARGEST_TEXT_FILE = 64 * 1024 * 1024;

/** Follows symlinks. Undefined for a path that is missing or cannot be looked at. */
export function statOf(path: string): Stats | undefined {
  try {
    return fs.statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** As `statOf`, but of a symlink itself, not of what it points to. */
export function linkStatOf(path: string): Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

/** What a folder's `.git` is, if git would accept it: a repository, or the file of a worktree or submodule. */
export function dotGitOf(folder: string): "repository" | "pointer" | undefined {
  const stats = statOf(`${folder}/.git`);
  if (stats?.isDirectory()) return statOf(`${folder}/.git/HEAD`) && "repository";
  return stats?.size ? "pointer" : undefined;
}

export function isLink(path: string): boolean {
  return linkStatOf(path)?.isSymbolicLink() === true;
}

/** Undefined when the file does not exist; any other trouble is thrown. */
export function readTextFile(path: string): TextFile | undefined {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // Opening a pipe or a device could wait for ever.
    if (!stats.isFile()) throw new Failure(`${path} is not a regular file.`);
    if (stats.size > LARGEST_TEXT_FILE) throw new Failure(`${path} is larger than 64 MiB, too large to read as text.`);
    // Most files are plain UTF-8, and reading those as text spares a hook its first `Buffer`.
    const text = fs.readFileSync(path, "utf8");
    return isPlainUtf8(text) ? utf8File(text) : decodeText(fs.readFileSync(path));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** At most the last `limit` bytes of a file, as UTF-8. Undefined when it cannot be read. */
export function readTail(path: string, limit: number): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  let file: number | undefined;
  try {
    // A file in /proc has no size, and may have no end.
    if (stats.size <= limit) return stats.size === 0 ? "" : fs.readFileSync(path, "utf8");
    file = fs.openSync(path, "r");
    const bytes = Buffer.allocUnsafe(limit);
    return bytes.toString("utf8", 0, fs.readSync(file, bytes, 0, limit, stats.size - limit));
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}

export function makePrivateDirectory(path: string): string {
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** The names in a folder; none if it is missing or cannot be read. */
export function folderEntries(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    fs.rmdirSync(folder);
  } catch {
    // It holds something, or has already gone.
  }
}
