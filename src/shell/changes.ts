import type { Command, Word } from "./command.ts";
import { resolvePath } from "./paths.ts";
import { fitsWildcard } from "./wildcard.ts";

const CHANGES_ITS_FILES = /^(rm|rmdir|mv|touch|chmod|chown|truncate|tee|sed)$/;
const FARTHEST_BACK = 50;

/** The latest command, from `latest` back, that changes this path. What the disk says of it now will no longer hold. */
export function lastChangeTo(path: string, latest: Command | undefined): Command | undefined {
  let command = latest;
  for (let distance = 0; command && distance < FARTHEST_BACK; distance++, command = command.previous) {
    const { cwd } = command;
    if (changedBy(command).some((word) => reaches(word, cwd, path))) return command;
  }
  return undefined;
}

function changedBy({ program, args, redirects }: Command): Word[] {
  const written = redirects.filter(({ mode }) => mode !== "read").map(({ target }) => target);
  if (program === "cp" || program === "ln") return [...written, ...args.slice(-1)];
  return CHANGES_ITS_FILES.test(program) ? [...written, ...args] : written;
}

function reaches({ text, glob }: Word, cwd: string | undefined, path: string): boolean {
  const named = resolvePath(cwd, text);
  if (named === undefined) return false;
  return glob ? fitsWildcard(`${named}/*`, `${path}/`) : `${path}/`.startsWith(`${named}/`);
}
