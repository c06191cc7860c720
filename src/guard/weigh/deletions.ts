import { type Command, UNKNOWN, type Word } from "../../shell/command.ts";
import { isFolder, parentPath, repositoryRoot, tidyPath } from "../../shell/paths.ts";
import type { Deletion, Overwrite } from "../effect.ts";
import type { Objection } from "../objection.ts";
import { searchesOf } from "../programs/find.ts";
import { entryStats, matchPaths, searched } from "./disk.ts";
import { isGitStore } from "./landmarks.ts";
import { possibleWords } from "./listings.ts";
import { lossesAt } from "./losses.ts";
import { objectionToPlace } from "./places.ts";
import { nameOf, pathOf, resolved, type Scene } from "./scene.ts";

const EVERYTHING = /^(\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*|\.\?\?\*)$/;
const SAVE_FIRST = "Commit the work or `git stash -u` it first, move it aside, or delete only what can be made again.";

/** What one deletion comes to. Its paths are weighed together with the command's others, in one question to git. */
interface Reach {
  readonly objection?: Objection;
  readonly paths: readonly string[];
  readonly isSweep?: boolean;
}

export async function weighDeletions(
  deletions: readonly Deletion[],
  command: Command,
  scene: Scene,
): Promise<Objection[]> {
  const reaches: Reach[] = [];
  for (const deletion of deletions) {
    for (const [each, origin] of spelledOut(deletion, command, scene)) {
      const reach = await reachOf(each, origin, scene);
      reaches.push({ ...reach, objection: reach.objection && ifEmpty(reach.objection, deletion.target, command) });
    }
  }
  const objections = reaches.flatMap(({ objection }) => objection ?? []);
  if (objections.length > 0) return objections;
  const paths = [...new Set(reaches.flatMap((reach) => reach.paths))];
  const lost = await lossesAt(
    paths,
    scene,
    reaches.some(({ isSweep }) => isSweep),
  );
  if (lost.length > 0)
    return [{ rule: "guard-loss", what: "delete work that cannot be brought back", lost, instead: SAVE_FIRST }];
  return deletions.some((deletion) => emptiesProject(deletion, command, scene))
    ? [
        {
          rule: "guard-loss",
          what: "delete everything in the project",
          instead: "Name the files or the subfolder that you mean.",
        },
      ]
    : [];
}

export async function weighOverwrite(
  { target, reverts }: Overwrite,
  command: Command,
  scene: Scene,
): Promise<Objection[]> {
  const paths: string[] = [];
  for (const word of possibleWords(target, scene) ?? []) {
    const path = pathOf(word, command);
    if (path === undefined) continue;
    const objection = await objectionToPlace(path, "file", command, scene);
    if (objection) return [{ ...objection, what: objection.what.replace("delete", "overwrite") }];
    if (command.place !== "local") continue;
    for (const file of (word.glob ? matchPaths(path, command.dialect !== "bash") : [path]).map(resolved)) {
      const isOwnChange = reverts && (await scene.session.wasCleanAtTurnStart(file, repositoryRoot(file) ?? ""));
      if (!isOwnChange && !isFolder(file)) paths.push(file);
    }
  }
  const lost = await lossesAt(paths, scene, false);
  const instead = "Commit or stash the work first, or write to another file.";
  return lost.length > 0
    ? [{ rule: "guard-loss", what: "overwrite work that cannot be brought back", lost, instead }]
    : [];
}

/** A target that comes from `find` or another listing, as the deletions that it stands for. */
function spelledOut(deletion: Deletion, command: Command, scene: Scene): [Deletion, Command][] {
  const { target } = deletion;
  const source = target.outputOf;
  if (target.text === UNKNOWN && source?.program === "find" && !deletion.search) {
    return searchesOf(source).map((found) => [{ ...deletion, ...found }, source]);
  }
  return (possibleWords(target, scene) ?? [target]).map((word) => [{ ...deletion, target: word }, command]);
}

async function reachOf(deletion: Deletion, command: Command, scene: Scene): Promise<Reach> {
  const { target, recursive, search } = deletion;
  const path =
    pathOf(target, command) ?? (/(^|\/)\.git\/?$/.test(target.text) ? `/${UNKNOWN}/${UNKNOWN}/.git` : undefined);
  if (path === undefined) return { paths: [] };
  if (target.unresolved) return { paths: [], objection: await aroundUnknown(deletion, command, scene) };
  const isLocal = command.place === "local";
  // A trailing slash makes rm follow a link.
  const follows = /\/\.?$/.test(target.text);
  const real = (each: string): string =>
    !isLocal ? each : follows ? resolved(each) : tidyPath(`${resolved(parentPath(each))}/${nameOf(each)}`);

  const objection =
    (await byName(deletion, real(path), command, scene)) ?? (await byName(deletion, path, command, scene));
  if (objection || !isLocal) return { objection, paths: [] };

  const matches = target.glob
    ? matchPaths(path, command.dialect !== "bash").filter((each) => !follows || isFolder(each))
    : [];
  const starts = (matches.length > 0 ? matches : [path]).map(real).map(inTrueCase);
  const found = search
    ? starts.flatMap((start) => [...searched(start, search, recursive)].map(({ absolute }) => absolute))
    : starts;
  const paths = found.filter((each) => recursive || entryStats(each)?.isDirectory() === false);
  for (const each of paths) {
    const isTree = entryStats(each)?.isDirectory() === true;
    const named =
      isTree || isGitStore(each) || paths.length < 100
        ? await objectionToPlace(each, isTree ? "tree" : "file", command, scene)
        : undefined;
    if (named) return { objection: named, paths: [] };
  }
  return { paths, isSweep: search !== undefined || (target.glob && EVERYTHING.test(nameOf(path))) };
}

/** On a volume that ignores case, `SRC` is `src`, and git must be asked about the latter. */
function inTrueCase(path: string): string {
  return process.platform === "linux" || entryStats(path)?.isSymbolicLink() ? path : resolved(path);
}

async function byName(
  { target, recursive, search }: Deletion,
  path: string,
  command: Command,
  scene: Scene,
): Promise<Objection | undefined> {
  const isProject = command.place === "local" && path === scene.projectRoot;
  if (search) {
    const wipes = !search.selective || path === parentPath(path);
    // Whether a search of the project reaches `.git` shows when it is run.
    return wipes && !isProject ? objectionToPlace(path, "contents", command, scene) : undefined;
  }
  if (!target.glob) {
    const asFile = await objectionToPlace(path, "file", command, scene);
    return recursive ? ((await objectionToPlace(path, "tree", command, scene)) ?? asFile) : asFile;
  }
  let folder = path;
  while (EVERYTHING.test(nameOf(folder))) folder = parentPath(folder);
  if (folder !== path) return objectionToPlace(folder, "contents", command, scene);
  return objectionToPlace(path, recursive ? "tree" : "file", command, scene);
}

/** A target that cannot be known passes, unless what is written around it is a catastrophe. */
async function aroundUnknown(deletion: Deletion, command: Command, scene: Scene): Promise<Objection | undefined> {
  const { target } = deletion;
  const asWritten = pathOf(target, command);
  if (asWritten !== undefined && !target.text.startsWith(UNKNOWN) && nameOf(asWritten) !== UNKNOWN) {
    const objection = await byName(deletion, asWritten, command, scene);
    if (objection?.rule === "guard-catastrophe") return objection;
  }
  if (/\/\.git\/?$/.test(target.text) && target.mayBeEmpty)
    return byName(deletion, `/${UNKNOWN}/${UNKNOWN}/.git`, command, scene);
  const rest = target.text.replaceAll(UNKNOWN, "");
  const isRootOrHome = /^\/(home\/|Users\/)?$/.test(rest);
  if (!(target.mayBeEmpty || (isRootOrHome && !target.text.startsWith(UNKNOWN))) || !/^(\/|[A-Z]:)/.test(rest))
    return undefined;
  // After a substitution, `/bin` is a subfolder like any other; only the bare root is a danger.
  if (target.text.startsWith(UNKNOWN) && !/^\/\*?$/.test(rest)) return undefined;
  const objection = await byName(deletion, tidyPath(rest), command, scene);
  if (objection?.rule !== "guard-catastrophe") return undefined;
  const instead =
    'Put the substitution in a variable, and write `"${name:?}"` so that an empty value stops the command.';
  return { rule: "guard-loss", what: `${objection.what}, if the substitution comes out empty`, instead };
}

/** The variable may well be set where the command runs, so the user gets to decide. */
function ifEmpty(objection: Objection, target: Word, command: Command): Objection {
  const [name] = target.assumedEmpty ?? (target.text.startsWith("/") ? [] : (command.cwdAssumedEmpty ?? []));
  if (name === undefined) return objection;
  const guarded = command.dialect === "bash" ? `, or write \`\${${name}:?}\` so that an empty value stops it` : "";
  return {
    rule: "guard-loss",
    what: `${objection.what}, because nothing sets the variable ${name}`,
    instead: `Set it in the same command${guarded}.`,
  };
}

function emptiesProject({ target, recursive }: Deletion, command: Command, scene: Scene): boolean {
  const path = pathOf(target, command);
  if (path === undefined || !recursive || !target.glob || nameOf(path) !== "*" || target.text.endsWith("/"))
    return false;
  return (
    command.place === "local" &&
    resolved(parentPath(path)) === scene.projectRoot &&
    scene.context.project.gitRoot !== undefined
  );
}
