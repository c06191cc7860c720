import { join, resolve } from "node:path";
import { readTail, readTextFile, statOf } from "./files.ts";
import { isWithin, realPath } from "./paths.ts";

interface GitLayout {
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

/** The text of the repository's own config, for facts that are not worth a git process. */
export function repositoryConfig(root: string): string {
  return readTail(join(gitLayout(root).commonDirectory, "config"), 1_000_000) ?? "";
}

/** The submodules that are checked out, relative to the root. */
export function submodulePaths(root: string): string[] {
  const declared = statOf(join(root, ".gitmodules"))?.isFile() ? readTextFile(join(root, ".gitmodules"))?.text : "";
  return [...(declared ?? "").matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)]
    .map(([, path = ""]) => path.replace(/\/+$/, ""))
    .filter((path) => !isWithin(root, resolve(root, path)) && isWithin(resolve(root, path), root))
    .filter((path) => statOf(join(root, path, ".git")) && realPath(join(root, path)) === resolve(realPath(root), path));
}
