import type { Deletion } from "../../programs/effect.ts";
import { searchesOf } from "../../programs/find.ts";
import { type Command, UNKNOWN } from "../../shell/command.ts";
import { isAtOrBelow, nameOf, parentPath, pathOf, resolved, tidyPath } from "../../shell/paths.ts";
import { escapeWildcards } from "../../shell/wildcard.ts";
import { isFolder, linkStatOf } from "../../system/files.ts";
import type { Objection } from "../objections.ts";
import { aroundUnknown, byName, meansEverything, withEmptyVariable } from "./by-name.ts";
import { matchPaths, searched } from "./disk.ts";
import { type DiskState, TOO_SLOW } from "./disk-state.ts";
import { isGitStore } from "./landmarks.ts";
import { possibleWords } from "./listings.ts";
import { lossesAt, objectionsTo } from "./losses.ts";
import { objectionToPlace } from "./places.ts";

/** Past this many files, only folders and git's store are compared with the places known by name. */
const MOST_NAMED_FILES = 100;

const EMPTIES_PROJECT: Objection = {
  rule: "guard-loss",
  what: "delete everything in the project",
  instead: "Name the files or the subfolder that you mean.",
};

/** What one deletion comes to: an objection by name, or paths still to be judged. */
interface Reach {
  readonly objection?: Objection;
  readonly paths?: readonly string[];
}

/** A command's deletions are judged together, in one question to git. */
export function judgeDeletions(deletions: readonly Deletion[], command: Command, disk: DiskState): Objection[] {
  const objections: Objection[] = [];
  const paths = new Set<string>();
  let isSweep = false;
  let empties = false;
  for (const deletion of deletions) {
    for (const [each, origin] of spelledOut(deletion, command, disk)) {
      const reach = reachOf(each, origin, disk);
      const objection = reach.objection && withEmptyVariable(reach.objection, each.target, command);
      if (objection?.rule === "guard-catastrophe") return [objection];
      if (objection) objections.push(objection);
      // What is in doubt is no objection, but finding it lists what needs a copy.
      if (each.search?.isInDoubt) lossesAt(reach.paths ?? [], disk, false);
      else for (const path of reach.paths ?? []) paths.add(path);
      isSweep ||= sweeps(deletion) || sweeps(each);
      empties ||= emptiesProject(each, origin, disk);
    }
  }
  objections.push(...objectionsTo("delete work that git cannot bring back", lossesAt([...paths], disk, isSweep)));
  return empties && objections.length === 0 ? [EMPTIES_PROJECT] : objections;
}

/** A target that comes from `find` or another listing, as the deletions that it stands for. */
function spelledOut(deletion: Deletion, command: Command, disk: DiskState): [Deletion, Command][] {
  const { target } = deletion;
  const source = target.outputOf;
  if (target.text === UNKNOWN && source?.program === "find" && !deletion.search) {
    return searchesOf(source).map((found) => [{ ...deletion, ...found }, source]);
  }
  return (possibleWords(target, disk) ?? [target]).map((word) => [{ ...deletion, target: word }, command]);
}

function reachOf(deletion: Deletion, command: Command, disk: DiskState): Reach {
  const path = pathOf(deletion.target, command);
  if (path === undefined || deletion.target.unresolved) return { objection: aroundUnknown(deletion, command, disk) };
  // `/tmp/$name` with an empty name takes the rest of the temp folder, which is no worse than `/tmp/*`.
  if (
    deletion.target.assumedEmpty &&
    disk.isTemporary(`${resolved(path)}/name`) &&
    !isAtOrBelow(disk.projectRoot, path)
  )
    return {};
  const objection = byName(deletion, path, command, disk);
  if (objection || command.place !== "local") return { objection };

  if (disk.isOutOfTime) return { objection: TOO_SLOW };
  // A link can lead to a place that is known by name.
  const behindLink = byName(deletion, followed(path, deletion), command, disk);
  if (behindLink) return { objection: behindLink };

  const found = foundBy(deletion, path, command);
  const paths = disk.copies.lose(deletion, command);
  for (const each of found) {
    const isTree = linkStatOf(each)?.isDirectory();
    if (isTree === undefined || (isTree && !deletion.recursive)) continue;
    const isWorthNaming = isTree || isGitStore(each) || found.length < MOST_NAMED_FILES;
    const named = isWorthNaming && objectionToPlace(each, isTree ? "tree" : "file", command, disk);
    if (named) return { objection: deletion.search?.isInDoubt ? ifPicked(named) : named };
    paths.push(each);
  }
  return { paths };
}

function ifPicked({ what }: Objection): Objection {
  const instead = "Narrow the search to the folder or the `-name` that you mean.";
  return { rule: "guard-loss", what: `${what}, if the program behind -exec picks it`, instead };
}

function foundBy(deletion: Deletion, path: string, command: Command): string[] {
  const { recursive, search } = deletion;
  const starts = startsOf(deletion, path, command);
  return search
    ? starts.flatMap((start) => [...searched(start, search, recursive)].map(({ absolute }) => absolute))
    : starts;
}

function sweeps({ target, search }: Deletion): boolean {
  const isSearch = search !== undefined || (target.text === UNKNOWN && target.outputOf?.program === "find");
  return isSearch || (target.glob === true && meansEverything(nameOf(tidyPath(target.text))));
}

/** The paths that a target names on this disk. A pattern that matches nothing stands for itself. */
function startsOf(deletion: Deletion, path: string, { dialect }: Command): string[] {
  const { glob, text } = deletion.target;
  const asWindows = dialect !== "bash";
  const pattern = glob ? path : asWindows && !linkStatOf(path) ? escapeWildcards(path) : undefined;
  const matches =
    pattern === undefined ? [] : matchPaths(pattern, asWindows).filter((each) => !text.endsWith("/") || isFolder(each));
  return (matches.length > 0 ? matches : [path]).map((each) => followed(each, deletion));
}

/** The path in the disk's own spelling. A link at its end is followed only before a trailing slash, as rm does. */
function followed(path: string, { target }: Deletion): string {
  const staysALink = !/\/\.?$/.test(target.text) && linkStatOf(path)?.isSymbolicLink();
  return staysALink ? tidyPath(`${resolved(parentPath(path))}/${nameOf(path)}`) : resolved(path);
}

function emptiesProject({ target, recursive, search }: Deletion, command: Command, disk: DiskState): boolean {
  const path = pathOf(target, command);
  if (path === undefined || command.place !== "local" || disk.context.project.gitRoot === undefined) return false;
  const takesAll = recursive && !search && target.glob === true && /(^|\/)\*$/.test(target.text);
  return takesAll && resolved(parentPath(path)) === disk.projectRoot;
}
