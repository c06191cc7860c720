import { accessSync, constants, type Stats } from "node:fs";
import { join } from "node:path";
import { stateDirectory } from "../project/state/folders.ts";
import { TEMPORARY_SUFFIX } from "../system/atomic-write.ts";
import { linkStatOf } from "../system/files.ts";
import { nulFields } from "../system/git.ts";
import { homeDirectory, portableRelative, realPath } from "../system/paths.ts";
import type { SnapshotStore } from "./store.ts";

export interface DirtyFile {
  readonly path: string;
  /** Undefined once it is gone. */
  readonly stats: Stats | undefined;
  /** The user's index already has its present content. */
  readonly staged: boolean;
}

export interface Status {
  readonly head: string | undefined;
  readonly branch: string | undefined;
  readonly dirty: readonly DirtyFile[];
}

/** How many fields stand before the path, by the kind of line in `--porcelain=v2`. */
const FIELDS_BEFORE_PATH: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1 };

/** Undefined unless it is a file or a symlink, the two things that a snapshot holds. */
export function statEntry(path: string): Stats | undefined {
  const stats = linkStatOf(path);
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

export function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function readStatus(store: SnapshotStore, root: string): Status {
  // In a home that is itself a repository, everything the user owns would count as untracked.
  const home = homeDirectory();
  const untracked = home && realPath(home) === root ? "-uno" : "-uall";
  const options = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"];
  const lines = nulFields(store.git(["status", ...options, untracked], { cwd: root }).stdout);
  const header = (name: string): string | undefined => {
    const value = lines.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2];
    return value === "(initial)" || value === "(detached)" ? undefined : value;
  };
  const ownState = `${portableRelative(root, realPath(stateDirectory()))}/`;
  const dirty = new Map<string, DirtyFile>();
  for (const line of lines) {
    const before = FIELDS_BEFORE_PATH[line.charAt(0)];
    const path = before && line.split(" ").slice(before).join(" ");
    // A path that ends in a slash is another repository, such as an agent's worktree.
    if (!path || path.endsWith("/") || path.startsWith(ownState) || path.includes(TEMPORARY_SUFFIX)) continue;
    const gone = /^1 (.D|D\.)/.test(line);
    dirty.set(path, { path, stats: gone ? undefined : statEntry(join(root, path)), staged: /^1 .\./.test(line) });
  }
  return { head: header("oid"), branch: header("head"), dirty: [...dirty.values()] };
}
