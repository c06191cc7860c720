import { join } from "node:path";
import { statEntry } from "../../snapshots/status.ts";
import { folderEntries } from "../../system/files.ts";

const MOST_ENTRIES = 5000;
const SKIPPED = /^(?:\..*|node_modules|vendor|venv|target|build|dist|out|obj|coverage|__pycache__|Library|AppData)$/;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rs|go|java|kt|scala|cs|fs|rb|php|swift|exs?|dart|[ch](?:pp)?|cc|sh|ps1|lua|pl|sql|s?css)$/;

/** Source files below a folder that were modified after a time. It stands in for git, so it stops at a few thousand entries. */
export function sourceModifiedSince(root: string, time: number): string[] {
  const modified: string[] = [];
  const queue = folderEntries(root);
  for (const path of queue) {
    if (SKIPPED.test(path.slice(path.lastIndexOf("/") + 1))) continue;
    const file = statEntry(join(root, path));
    if (file && SOURCE.test(path) && file.mtimeMs > time) modified.push(path);
    const room = MOST_ENTRIES - queue.length;
    if (file || room <= 0) continue;
    for (const name of folderEntries(join(root, path)).slice(0, room)) queue.push(`${path}/${name}`);
  }
  return modified;
}
