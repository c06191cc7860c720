import { diffBetween } from "../snapshots/changes.ts";

export interface FilePatch {
  readonly path: string;
  readonly isNew: boolean;
  /** With their first character: `+`, `-` or a space. */
  readonly lines: readonly string[];
}

/** Windows limits the length of a command line. */
const MOST_FILES = 200;

/** How some files differ between two snapshots, with a few lines of context. */
export function patchesBetween(root: string, from: string, to: string, paths: readonly string[]): FilePatch[] {
  if (paths.length === 0) return [];
  const patch = diffBetween(root, from, to, { format: ["-p", "-U8"], paths: paths.slice(0, MOST_FILES) });
  return (patch?.toString() ?? "").split(/^diff --git .*\n/m).flatMap((section) => {
    const [header = "", ...hunks] = section.split(/^@@.*\n/m);
    const path = /^(?:\+\+\+|---) "?[ab]\/(.+?)"?\t?$/m.exec(header)?.[1];
    const lines = hunks.flatMap((hunk) => hunk.split("\n"));
    return path ? [{ path, isNew: header.includes("--- /dev/null"), lines }] : [];
  });
}
