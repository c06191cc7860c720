import type { Overwrite } from "../../programs/effect.ts";
import type { Command } from "../../shell/command.ts";
import { pathOf, repositoryRoot, resolved } from "../../shell/paths.ts";
import { isFolder } from "../../system/files.ts";
import type { Objection } from "../objection.ts";
import { byName } from "./by-name.ts";
import { matchPaths } from "./disk.ts";
import { type DiskState, TOO_SLOW } from "./disk-state.ts";
import { possibleWords } from "./listings.ts";
import { lossesAt } from "./losses.ts";

export async function judgeOverwrite(
  { target, reverts, printsNothing }: Overwrite,
  command: Command,
  disk: DiskState,
): Promise<Objection[]> {
  if (printsNothing && disk.written.has(target)) return [];
  const files: string[] = [];
  for (const word of possibleWords(target, disk) ?? []) {
    const path = pathOf(word, command);
    if (path === undefined) continue;
    const objection = await byName({ kind: "delete", target: word, recursive: false }, path, command, disk);
    if (objection) return [{ ...objection, what: objection.what.replace("delete", "overwrite") }];
    if (command.place !== "local") continue;
    for (const file of (word.glob ? matchPaths(path, command.dialect !== "bash") : [path]).map(resolved)) {
      const root = repositoryRoot(file);
      if (reverts && root && (await disk.session.wasCleanAtTurnStart(file, root))) disk.touched.add(root);
      else if (!isFolder(file)) files.push(file);
    }
    if (disk.isOutOfTime) return [TOO_SLOW];
  }
  const lost = await lossesAt(files, disk, target.outputOf !== undefined);
  const instead = "Commit or stash the work first, or write to another file.";
  return lost.length > 0
    ? [{ rule: "guard-loss", what: "overwrite work that cannot be brought back", lost, instead }]
    : [];
}
