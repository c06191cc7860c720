import { type Dirent, readdirSync } from "node:fs";
import type { Entry, Search } from "../../programs/effect.ts";
import { nameOf } from "../../shell/paths.ts";
import { fitsWildcard, hasWildcard } from "../../shell/wildcard.ts";
import { linkStatOf } from "../../system/files.ts";
import { isInToolFolder } from "./disposable.ts";

/** A search or a pattern is judged on this many entries, nearest first. */
const MOST_ENTRIES = 50_000;

const EVERY_FILE: Search = {
  minDepth: 0,
  maxDepth: Number.POSITIVE_INFINITY,
  selective: false,
  finds: ({ isFolder }) => !isFolder,
};

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The paths that an absolute pattern matches. bash hides dot files from `*`; Windows shells do not, and ignore case. */
export function matchPaths(pattern: string, asWindows: boolean): string[] {
  const [drive = "", ...segments] = pattern.split("/");
  let paths = [drive];
  for (const [index, segment] of segments.entries()) {
    if (segment === "**" && index < segments.length - 1) paths = paths.flatMap(foldersFrom);
    else if (!hasWildcard(segment) && (!asWindows || paths.some((path) => linkStatOf(`${path}/${segment}`)))) {
      paths = paths.map((path) => `${path}/${segment}`);
    } else {
      paths = paths.flatMap((folder) =>
        entriesOf(`${folder}/`)
          .filter(({ name }) => fitsSegment(segment, name, asWindows))
          .map(({ name }) => `${folder}/${name}`),
      );
    }
    paths.length = Math.min(paths.length, MOST_ENTRIES);
  }
  return paths.filter(linkStatOf);
}

function foldersFrom(folder: string): string[] {
  const skips = ({ name, relative }: Entry): boolean => relative !== "" && name.startsWith(".");
  const finds = (entry: Entry): boolean => entry.isFolder && !skips(entry);
  return [...searched(folder || "/", { ...EVERY_FILE, finds, skips }, false)].map(({ absolute }) => absolute);
}

export function fitsSegment(segment: string, name: string, asWindows: boolean): boolean {
  if (!asWindows && name.startsWith(".") && !segment.startsWith(".")) return false;
  const [, operator, choices = ""] = /^([!@+])\((.*)\)$/.exec(segment) ?? [];
  if (!operator) return fitsWildcard(segment, name, asWindows);
  return choices.split("|").some((choice) => fitsWildcard(choice, name)) !== (operator === "!");
}

/** What a search finds. Folders that only tools write are not entered: nothing in them can be lost. */
export function* searched(start: string, search: Search, takesFoldersWhole: boolean): Generator<Entry> {
  const stats = linkStatOf(start);
  if (!stats) return;
  const queue = [{ depth: 0, name: nameOf(start), relative: "", absolute: start, isFolder: stats.isDirectory() }];
  for (const entry of queue) {
    const isInRange = entry.depth >= search.minDepth;
    const isFound = isInRange && search.finds(entry);
    if (isFound) yield entry;
    if (!entry.isFolder || (isFound && takesFoldersWhole) || entry.depth >= search.maxDepth) continue;
    if (queue.length > MOST_ENTRIES || (entry.depth > 0 && isInToolFolder(entry.name))) continue;
    if (isInRange && search.skips?.(entry)) continue;
    for (const child of entriesOf(entry.absolute)) {
      queue.push({
        depth: entry.depth + 1,
        name: child.name,
        relative: entry.relative ? `${entry.relative}/${child.name}` : child.name,
        absolute: `${entry.absolute.replace(/\/$/, "")}/${child.name}`,
        isFolder: child.isDirectory(),
      });
    }
  }
}

/** The files in a folder, and as one entry each repository inside it. */
export function filesIn(folder: string): Generator<Entry> {
  const isRepository = ({ absolute }: Entry): boolean => linkStatOf(`${absolute}/.git`) !== undefined;
  return searched(folder, { ...EVERY_FILE, finds: (entry) => !entry.isFolder || isRepository(entry) }, true);
}
