import type { Overwrite, Rewrite } from "../../programs/effect.ts";
import type { Command } from "../../shell/command.ts";
import { isBelow, pathOf, repositoryRoot, resolved } from "../../shell/paths.ts";
import { MIB } from "../../snapshots/files.ts";
import { isFolder, statOf } from "../../system/files.ts";
import type { Objection } from "../objections.ts";
import { byName } from "./by-name.ts";
import { matchPaths } from "./disk.ts";
import { type DiskState, TOO_SLOW } from "./disk-state.ts";
import { possibleWords } from "./listings.ts";
import { lossesAt, objectionsTo } from "./losses.ts";

export function judgeOverwrite(
  { target, reverts, printsNothing }: Overwrite,
  command: Command,
  disk: DiskState,
): Objection[] {
  if (printsNothing && disk.written.has(target)) return [];
  const files: string[] = [];
  for (const word of possibleWords(target, disk) ?? []) {
    const path = pathOf(word, command);
    if (path === undefined) continue;
    const objection = byName({ kind: "delete", target: word, recursive: false }, path, command, disk);
    if (objection) return [{ ...objection, what: objection.what.replace("delete", "overwrite") }];
    if (command.place !== "local") continue;
    for (const file of (word.glob ? matchPaths(path, command.dialect !== "bash") : [path]).map(resolved)) {
      const root = repositoryRoot(file);
      if (reverts && root && disk.session.madeAllChanges(file, root, true)) disk.touched.add(root);
      else if (!isFolder(file)) files.push(file);
    }
    if (disk.isOutOfTime) return [TOO_SLOW];
  }
  return objectionsTo(
    "overwrite work that git cannot bring back",
    lossesAt(files, disk, target.outputOf !== undefined),
  );
}

/** New content is ordinary work. The file gets a copy where the snapshot at the prompt has none. */
export function noteRewrite({ target }: Rewrite, command: Command, disk: DiskState): void {
  const path = command.place === "local" && !target.unresolved ? pathOf(target, command) : undefined;
  const stats = path === undefined ? undefined : statOf(path);
  if (path === undefined || !stats?.isFile() || stats.size === 0) return;
  const file = resolved(path);
  const isCovered = isBelow(file, disk.projectRoot) && stats.size <= disk.context.config.snapshots.maxFileMiB * MIB;
  // What is lost is no objection here, but finding it lists what needs a copy.
  if (!isCovered) lossesAt([file], disk, false);
}
