import type { Command, Word } from "./command.ts";
import { resolvePath } from "./paths.ts";
import { fitsWildcard } from "./wildcard.ts";

const CHANGES_ITS_FILES = /^(rm|rmdir|mv|touch|chmod|chown|truncate|tee|sed)$/;
const FARTHEST_BACK = 50;
/** Past this many changed paths, every path counts as changed. */
const MOST_PATHS = 200;

/** Finds the latest command, from `latest` back, that changes a path. What the disk says of it now will not hold. */
export function changesUpTo(latest: Command | undefined): (path: string) => Command | undefined {
  const changes: { command: Command; reaches(path: string): boolean }[] = [];
  let command = latest;
  for (let distance = 0; command && distance < FARTHEST_BACK; distance++, command = command.previous) {
    const words = changedBy(command);
    if (changes.length + words.length > MOST_PATHS) return () => command;
    for (const word of words) changes.push({ command, reaches: reachOf(word, command.cwd) });
  }
  return (path) => changes.find(({ reaches }) => reaches(`${path}/`))?.command;
}

function changedBy({ program, args, redirects }: Command): Word[] {
  const written = redirects.filter(({ mode }) => mode !== "read").map(({ target }) => target);
  if (program === "cp" || program === "ln") return [...written, ...args.slice(-1)];
  if (program === "git" && /^(rm|mv)$/.test(args[0]?.text ?? "")) return [...written, ...args.slice(1)];
  return CHANGES_ITS_FILES.test(program) ? [...written, ...args] : written;
}

/** Whether a path, given with a closing slash, is at or below what the word names. */
function reachOf({ text, glob }: Word, cwd: string | undefined): (path: string) => boolean {
  const named = resolvePath(cwd, text);
  if (named === undefined) return () => false;
  const folder = `${named}/`;
  return glob ? (path) => fitsWildcard(`${folder}*`, path) : (path) => path.startsWith(folder);
}
