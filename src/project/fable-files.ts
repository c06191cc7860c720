import { dirname, join } from "node:path";
import type { TextFile } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { isLink, readTextFile, statOf } from "../system/files.ts";
import { isWithin, realPath } from "../system/paths.ts";
import type { Project } from "./project.ts";

/** Where a file of `.fable/` is or would be, such as `LEDGER.md` or `raw/report.md`. */
export function fablePath(project: Project, name: string): string {
  return join(project.fableDirectory ?? join(project.root, ".fable"), name);
}

/** Refuses a path that links lead out of a project, or into its `.git`: a clone could point at the user's own files. */
export function requireInside(path: string, root: string): void {
  const [real, bounds] = [realPath(path), realPath(root)];
  if (isWithin(real, bounds) && !isWithin(real, join(bounds, ".git"))) return;
  throw new Failure(`${path} is a link that leads out of the project, so fable neither reads nor writes it.`);
}

/** As `fablePath`, but refused if it leads out of `.fable/`: the project's own `.env` is as private as any file. */
export function containedFablePath(project: Project, name: string): string {
  const [path, folder] = [fablePath(project, name), fablePath(project, ".")];
  const owner = dirname(folder);
  if (statOf(folder)?.isDirectory() === false) {
    throw new Failure(`${folder} is a file where a folder is needed. Move or rename it.`);
  }
  requireInside(path, project.gitRoot && isWithin(owner, project.gitRoot) ? project.gitRoot : owner);
  // A `.fable` that is itself a link can take in the whole project, so below it no link is followed.
  const real = realPath(path);
  if (isLink(folder) ? real === join(realPath(folder), name) : isWithin(real, realPath(folder))) return path;
  throw new Failure(`${path} is a link that leads out of .fable/, so fable neither reads nor writes it.`);
}

/** Undefined when the file does not exist. Throws a `Failure` for one that must not or cannot be read. */
export function readFableFile(project: Project, name: string): TextFile | undefined {
  if (!project.fableDirectory || !statOf(fablePath(project, name))) return undefined;
  return readTextFile(containedFablePath(project, name));
}
