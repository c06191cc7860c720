import { join, resolve } from "node:path";
import { readTextFile, statOf } from "./files.ts";
import { isWithin } from "./paths.ts";

export interface GitLayout {
  /** This working tree's own folder, with its index and HEAD. */
  readonly gitDirectory: string;
  /** The folder that linked worktrees share, with objects and config. */
  readonly commonDirectory: string;
}

function pointedTo(file: string, base: string): string | undefined {
  const target = statOf(file)?.isFile() ? readTextFile(file)?.text : undefined;
  return target ? resolve(base, target.replace(/^gitdir:/, "").trim()) : undefined;
}

/** Read from disk, which spares a git process. */
export function gitLayout(root: string): GitLayout {
  const gitDirectory = pointedTo(join(root, ".git"), root) ?? join(root, ".git");
  return { gitDirectory, commonDirectory: pointedTo(join(gitDirectory, "commondir"), gitDirectory) ?? gitDirectory };
}

/** The submodules that are checked out, relative to the root. */
export function submodulePaths(root: string): string[] {
  const declared = statOf(join(root, ".gitmodules"))?.isFile() ? readTextFile(join(root, ".gitmodules"))?.text : "";
  return [...(declared ?? "").matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)]
    .map(([, path = ""]) => path.replace(/\/+$/, ""))
    .filter((path) => !isWithin(root, resolve(root, path)) && isWithin(resolve(root, path), root))
    .filter((path) => statOf(join(root, path, ".git")) !== undefined);
}
