// An empty folder is a state of its own: an empty `.fable/` turns on rounds. These never leave one behind.
import { mkdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { renameOver, TEMPORARY_SUFFIX, writeAtomically } from "./atomic-write.ts";
import { errorMessage, Failure } from "./errors.ts";
import { statOf } from "./files.ts";
import { realPath } from "./paths.ts";
import { removeTemporaries, removeTemporary } from "./temporaries.ts";

/** The folders above a path that do not exist yet, from the inside out. */
export function missingFolders(path: string): string[] {
  const parent = dirname(path);
  return parent === path || statOf(parent) ? [] : [parent, ...missingFolders(parent)];
}

/**
 * Fills a folder under another name and renames it into place, so that it appears whole or not at all. False, with
 * nothing written, if the folder is there already or a parallel caller made it first.
 */
export function createFilledFolder(path: string, fill: (draft: string) => void): boolean {
  if (statOf(path)) return false;
  const target = realPath(path);
  // Sandboxed processes can share a process id.
  const draft = join(dirname(target), `.${basename(target)}.${Math.random().toString(36).slice(2)}${TEMPORARY_SUFFIX}`);
  try {
    mkdirSync(draft);
    fill(draft);
    renameOver(draft, target);
  } catch (error) {
    removeTemporary(draft);
    if (statOf(target)) return false;
    const cause = error instanceof Failure ? (error.cause ?? error) : error;
    throw new Failure(`Could not write ${path}, so it was not created: ${errorMessage(cause)}`, { cause });
  }
  // No lock is needed: from now on every other draft is a killed writer's, or has lost the race.
  removeTemporaries(dirname(target), basename(target));
  return true;
}

/** As `writeAtomically`, and the missing folders above the file appear together with it. */
export function writeWithFolders(path: string, content: string | Uint8Array): void {
  const target = realPath(path);
  const top = missingFolders(target).at(-1);
  const created =
    top && createFilledFolder(top, (draft) => writeAtomically(join(draft, relative(top, target)), content));
  if (!created) writeAtomically(path, content);
}
