import { type Command, meets } from "../../shell/command.ts";
import { repositoryRoot } from "../../shell/paths.ts";
import { isFolder } from "../../system/files.ts";
import type { Overwrite } from "../effect.ts";
import type { Objection } from "../objection.ts";
import { byName } from "./by-name.ts";
import { matchPaths } from "./disk.ts";
import { possibleWords } from "./listings.ts";
import { lossesAt } from "./losses.ts";
import { type DiskState, pathOf, resolved, TOO_SLOW } from "./scene.ts";

export async function weighOverwrite(
  { target, reverts, printsNothing }: Overwrite,
  command: Command,
  scene: DiskState,
): Promise<Objection[]> {
  if (printsNothing && scene.writers.get(target)?.some((writer) => meets(command, writer.command.condition))) return [];
  const files: string[] = [];
  for (const word of possibleWords(target, command, scene) ?? []) {
    const path = pathOf(word, command);
    if (path === undefined) continue;
    const objection = await byName({ kind: "delete", target: word, recursive: false }, path, command, scene);
    if (objection) return [{ ...objection, what: objection.what.replace("delete", "overwrite") }];
    if (command.place !== "local") continue;
    for (const file of (word.glob ? matchPaths(path, command.dialect !== "bash") : [path]).map(resolved)) {
      const root = repositoryRoot(file);
      if (reverts && root && (await scene.session.wasCleanAtTurnStart(file, root))) scene.touched.add(root);
      else if (!isFolder(file)) files.push(file);
    }
    if (scene.isOutOfTime) return [TOO_SLOW];
  }
  const lost = await lossesAt(files, scene, target.outputOf !== undefined);
  const instead = "Commit or stash the work first, or write to another file.";
  return lost.length > 0
    ? [{ rule: "guard-loss", what: "overwrite work that cannot be brought back", lost, instead }]
    : [];
}
