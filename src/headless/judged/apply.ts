import { accessSync, constants, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileChange } from "../../snapshots/changes.ts";
import { statEntry } from "../../snapshots/files.ts";
import { isFolder, statOf } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { isWithin } from "../../system/paths.ts";
import { oneLine } from "../../system/wording.ts";
import { GIT_BUDGET_MS } from "../tree-reader.ts";

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** What keeps a file from being written at this path, once the patch's own deletions are made. */
function obstacleAt(path: string, deleted: ReadonlySet<string>): string | undefined {
  if (!statEntry(path) && isFolder(path)) {
    const inside = readdirSync(path, { recursive: true, encoding: "utf8" }).map((name) => join(path, name));
    const emptied = (entry: string): boolean =>
      deleted.has(entry) || [...deleted].some((file) => isWithin(file, entry));
    if (!inside.every(emptied)) return "a folder is in its place";
  }
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    if (statEntry(folder)) return deleted.has(folder) ? undefined : "a file is in the place of its folder";
    if (statOf(folder)) return isWritable(folder) ? undefined : "its folder is read-only";
  }
}

/** Changes every file or none, and leaves the index alone. Returns the conflicts, of which there are none if it applied. */
export function applyPatch(gitRoot: string, patchFile: string, changes: readonly FileChange[]): string[] {
  if (changes.length === 0) return [];
  // git checks content before it writes, but meets these only halfway, when it has already removed the old files.
  const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => join(gitRoot, path)));
  const obstacles = changes.flatMap(({ path }) => {
    const obstacle = obstacleAt(join(gitRoot, path), deleted);
    return obstacle ? [`${oneLine(path)}: ${obstacle}`] : [];
  });
  if (obstacles.length > 0) return obstacles;
  const args = ["apply", "--whitespace=nowarn", "--no-ignore-whitespace", patchFile];
  const { status, stderr } = git(args, { cwd: gitRoot, timeoutMs: GIT_BUDGET_MS });
  return status === "ok" ? [] : (stderr || "git did not finish.").split("\n").map((line) => oneLine(line));
}
