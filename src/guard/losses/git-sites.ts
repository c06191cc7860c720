import type { GitEffect, Step } from "../../programs/effect.ts";
import { type Command, meets, type Word } from "../../shell/command.ts";
import { repositoryRoot, resolved, resolvePath } from "../../shell/paths.ts";
import { isFolder } from "../../system/files.ts";
import type { DiskState } from "./disk-state.ts";
import { placesInLoop, possibleWords } from "./listings.ts";
import type { Repository } from "./repository.ts";

/** Where a git command runs. */
export interface Site {
  readonly repository: Repository;
  readonly cwd: string;
  readonly disk: DiskState;
  /** It is one of the folders that a loop or `xargs` goes through. */
  readonly isOneOfMany: boolean;
}

const GIT_FOLDER = /(^|\/)\.git\/?$/;

export function sitesOf({ directory }: GitEffect, command: Command, disk: DiskState): Site[] {
  if (command.place !== "local") return [];
  const only = directory.reduce(
    (from, word) => (word.unresolved || (word.glob && word.inLoop) ? undefined : resolvePath(from, word.text)),
    command.cwd,
  );
  const isOneOfMany = only === undefined;
  const wantsRoots = isOneOfMany && disk.steps.some(testsEachForRepository);
  return [...new Set(isOneOfMany ? foldersInTurn(directory, command, disk) : [only])].flatMap((folder) => {
    if (folder === undefined || !isFolder(folder)) return [];
    const cwd = resolved(folder);
    const root = repositoryRoot(cwd);
    if (root === undefined || disk.isTemporary(root)) return [];
    if (wantsRoots && root !== cwd) return [];
    return [{ repository: disk.repository(root), cwd, disk, isOneOfMany }];
  });
}

/** For `cd "$item" && git …` and `git -C "$item" …`. */
function foldersInTurn(
  [folder, ...further]: readonly Word[],
  command: Command,
  disk: DiskState,
): (string | undefined)[] {
  if (further.length > 0) return [];
  const word = folder ?? command.args[0];
  if (word?.inLoop) {
    return placesInLoop(word, command, disk).map(({ cwd, text, unresolved }) =>
      folder ? (unresolved ? undefined : resolvePath(cwd, text)) : cwd,
    );
  }
  return ((folder && possibleWords(folder, command, disk)) ?? []).map(({ text }) => resolvePath(command.cwd, text));
}

/** A loop that tests for `"$item/.git"` passes over the plain folders of an outer repository. */
function testsEachForRepository({ command: { program, args, cwd } }: Step): boolean {
  const isOfItem = ({ text, glob, unresolved }: Word): boolean => GIT_FOLDER.test(text) && (glob || unresolved || !cwd);
  return /^(\[\[?|test)$/.test(program) && args.some(isOfItem);
}

/** Whether a later command can count on this one. One that only runs if there is work to save is as good as made. */
export function reliedOnBy(command: Command, { isOneOfMany }: Site): (later: Command) => boolean {
  let open = command.condition;
  while (open && (open.holdsWithChanges || GIT_FOLDER.test(open.presenceOf ?? ""))) open = open.outer;
  const loopOf = ({ args }: Command): Word | undefined => args[0]?.inLoop?.items;
  return (later) => meets(later, open) && (!isOneOfMany || loopOf(later) === loopOf(command));
}
