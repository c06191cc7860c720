// A prompt keeps the folder that the session stands in. Any other repository is kept when a command first works in it.
import { findProject } from "../project/project.ts";
import type { Place } from "../project/rule.ts";
import { snapshotDirectory } from "../project/state/folders.ts";
import type { Journal } from "../project/state/journal.ts";
import { holdsAny } from "../system/characters.ts";
import { quickDigest } from "../system/digest.ts";
import { dotGitOf, folderEntries, fs, makePrivateDirectory, readTail } from "../system/files.ts";
import { absolutePath, homeDirectory, inside } from "../system/paths.ts";

/** In a session's folder, a file for each root kept since the last prompt. In a store, one for each root entered from it. */
const ENTERED = "entered";
/** Where the session stood at that prompt. */
const START = "start";
const CHANGE_FOLDER = ["cd", "pushd", "Set-Location", "-C", "--prefix", "--dir", "--cwd", "--directory"];
const MOST_READ = 1000;
const MOST_REPOSITORIES = 8;

function mark(parent: string, root: string, name = quickDigest(root)): void {
  fs.writeFileSync(inside(makePrivateDirectory(inside(parent, ENTERED)), name), root);
}

/** At a prompt, which has kept this root. */
export function startFrom(root: string, journal: Journal): void {
  fs.rmSync(inside(journal.directory, ENTERED), { recursive: true, force: true });
  mark(journal.directory, root);
  mark(journal.directory, root, START);
}

export function noteEntered(root: string, journal: Journal): void {
  const start = readTail(inside(journal.directory, ENTERED, START), 10_000);
  if (!start || start === root) return;
  mark(journal.directory, root);
  mark(snapshotDirectory(start), root);
}

/** The repositories that sessions have entered from a store's folder. */
export function enteredFrom(store: string): string[] {
  const folder = inside(store, ENTERED);
  return folderEntries(folder).flatMap((name) => readTail(inside(folder, name), 10_000) || []);
}

/** A script at the top of a folder of repositories reaches into them without a `cd`. Many would make a prompt slow. */
export function repositoriesIn(folder: string): string[] {
  const roots = folderEntries(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => inside(folder, name))
    .filter((path) => dotGitOf(path));
  return roots.length <= MOST_REPOSITORIES ? roots : [];
}

/** The first words of each command in a line. A rough reading will do: a mistake costs or misses one snapshot. */
function commandsIn(line: string): string[][] {
  const [beforeHereDocument = ""] = line.slice(0, MOST_READ).split("<<");
  const parted = beforeHereDocument.replaceAll("&&", ";").replaceAll("\n", ";").replaceAll("(", ";");
  return parted.split(";").map((command) => command.trim().split(" "));
}

/** The folder that some words begin with: up to the closing quote, if the first opens one. */
function folderIn([first = "", ...rest]: readonly string[], from: string): string {
  const quote = first.charAt(0);
  const path = quote === '"' || quote === "'" ? ([first, ...rest].join(" ").split(quote)[1] ?? "") : first;
  if (path.startsWith("~/")) return `${homeDirectory()}${path.slice(1)}`;
  // Joined by hand, a plain relative path spares loading `node:path`.
  return absolutePath(path.startsWith("/") || path.includes(":") ? path : inside(from, path), from);
}

/** A task or script such as `make clean`: the guard cannot see into it, but its name says enough. */
function isCleaning(words: readonly string[]): boolean {
  const [program = "", ...rest] = words;
  if (["git", "gh", "echo", "cd", "cat", "ls", "grep", "rg"].includes(program)) return false;
  const names = [program, ...rest.slice(0, 2)].map((word) => word.slice(word.lastIndexOf("/") + 1));
  return names.some((name) => holdsAny(name, "clean", "reset", "purge", "wipe", "nuke", "clobber"));
}

export function cleans(line: string): boolean {
  return commandsIn(line).some(isCleaning);
}

/** The roots that need a snapshot before a line that may write: those new to this turn, and those that it cleans. */
export function rootsToKeep(line: string, { project, journal }: Place): string[] {
  const roots = new Set<string>();
  const isKept = (root: string): boolean =>
    fs.existsSync(inside(journal.directory, ENTERED, quickDigest(root))) ||
    !fs.existsSync(inside(journal.directory, ENTERED, START));
  const own = project.gitRoot ?? project.root;
  let [folder, root] = [project.cwd, own];
  for (const words of commandsIn(line)) {
    const at = words.findIndex((word) => CHANGE_FOLDER.includes(word));
    const target = at < 0 ? folder : folderIn(words.slice(at + 1), folder);
    const isElsewhere = target !== folder && target !== root;
    const targetRoot = isElsewhere ? (fs.existsSync(target) && findProject(target).gitRoot) || own : root;
    if (at === 0) [folder, root] = [target, targetRoot];
    else if (isCleaning(words) || (!isKept(targetRoot) && dotGitOf(targetRoot))) roots.add(targetRoot);
  }
  return [...roots];
}
