import { join } from "node:path";
import type { Config } from "../../project/config/config.ts";
import { isCode, needsCheck } from "../../snapshots/code.ts";
import type { Snapshot } from "../../snapshots/shape.ts";
import { withinBudget } from "../../snapshots/snapshot.ts";
import { digest } from "../../system/digest.ts";
import { folderEntries, linkStatOf, statOf } from "../../system/files.ts";
import { nulFields } from "../../system/git.ts";
import { portableRelative } from "../../system/paths.ts";

export interface CodeSource {
  readonly root: string;
  readonly config: Config;
  readonly snapshot: () => Snapshot | undefined;
  /** A file to leave out: the one that the numbers are written to. */
  readonly except?: string;
}

const MOST_FILES = 50_000;

function byContent({ config, snapshot, except }: CodeSource): string | undefined {
  const taken = snapshot();
  const listing =
    taken && withinBudget(taken.root, config, (store) => store.git(["ls-tree", "-rz", taken.tree]).stdout);
  if (!taken || listing === undefined) return undefined;
  const left = except && portableRelative(taken.root, except);
  const entries = nulFields(listing).filter((entry) => {
    const path = entry.slice(entry.indexOf("\t") + 1);
    return path !== left && needsCheck(path, config);
  });
  return `tree-${digest(entries.join("\0"))}`;
}

function bySizeAndTime({ root, except }: CodeSource): string | undefined {
  const entries: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const name of folderEntries(folder)) {
      const path = join(folder, name);
      const isFolder = linkStatOf(path)?.isDirectory();
      if (path === except || !isCode(portableRelative(root, path) + (isFolder ? "/" : ""))) continue;
      const stats = statOf(path);
      if (isFolder) folders.push(path);
      else entries.push(`${portableRelative(root, path)} ${stats?.size} ${stats?.mtimeMs}`);
    }
    if (entries.length > MOST_FILES) return undefined;
  }
  return `files-${digest(entries.sort().join("\0"))}`;
}

/**
 * A name for the code in a snapshot, which holds on any machine and after the snapshot is pruned. Where no snapshot can
 * be taken, the sizes and times of the files stand in.
 */
export function codeFingerprint(source: CodeSource): string | undefined {
  return byContent(source) ?? bySizeAndTime(source);
}

/** False also where it cannot be told, so that a slow git traps nobody. */
export function hasCodeChanged(fingerprint: string, source: CodeSource): boolean {
  const now = fingerprint.startsWith("files-") ? bySizeAndTime(source) : byContent(source);
  return now !== undefined && now !== fingerprint;
}
