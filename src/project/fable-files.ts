import { dirname, join } from "node:path";
import type { TextFile } from "../system/encoding.ts";
import { Failure } from "../system/errors.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { isWithin, realPath } from "../system/paths.ts";
import type { Project } from "./project.ts";

/** Where a file of `.fable/` is or would be, such as `LEDGER.md` or `raw/report.md`. */
export function fablePath(project: Project, name: string): string {
  return join(project.fableDirectory ?? join(project.root, ".fable"), name);
}

/** The same, but refused if it leads out of the project: a cloned repository could link to the user's private files. */
export function containedFablePath(project: Project, name: string): string {
  const path = fablePath(project, name);
  const owner = dirname(fablePath(project, "."));
  if (statOf(fablePath(project, "."))?.isDirectory() === false) {
    throw new Failure(`${fablePath(project, ".")} is a file where a folder is needed. Move or rename it.`);
  }
  const real = realPath(path);
  const bounds = project.gitRoot && isWithin(owner, project.gitRoot) ? project.gitRoot : owner;
  if (isWithin(real, bounds) && !isWithin(real, join(bounds, ".git"))) return path;
  throw new Failure(`${path} is a link that leads out of the project, so fable neither reads nor writes it.`);
}

/** Undefined when the file does not exist. Throws a `Failure` for one that must not or cannot be read. */
export function readFableFile(project: Project, name: string): TextFile | undefined {
  if (!project.fableDirectory || !statOf(fablePath(project, name))) return undefined;
  return readTextFile(containedFablePath(project, name));
}
