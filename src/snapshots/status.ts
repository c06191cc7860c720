import { join } from "node:path";
import { stateDirectory } from "../project/state/folders.ts";
import { TEMPORARY_SUFFIX } from "../system/atomic-write.ts";
import { readTail, statOf } from "../system/files.ts";
import { nulFields } from "../system/git.ts";
import { gitLayout, repositoryConfig } from "../system/git-layout.ts";
import { portableRelative, realPath } from "../system/paths.ts";
import { readCache, stampOf, writeCache } from "./copies.ts";
import { statusArguments } from "./early-status.ts";
import { isPlaceholder, statEntry, TOOL_FOLDER } from "./files.ts";
import type { SnapshotStore } from "./store.ts";

interface ListedFile {
  readonly path: string;
  /** Undefined once it is gone. */
  readonly stats: ReturnType<typeof statEntry>;
  /** As git sees it, where that may differ from what the disk says. */
  readonly mode?: string;
  /** A commit holds it through a filter, so only a copy has its real bytes. */
  readonly isFiltered?: boolean;
}

interface Status {
  readonly head: string | undefined;
  readonly branch: string | undefined;
  /** The files that may differ from the commit. */
  readonly files: readonly ListedFile[];
  /** Ignored files and folders, and other repositories. */
  readonly unseen: readonly string[];
}

/** By the kind of line in `--porcelain=v2`: how many fields stand before the path, and which has the mode on disk. */
const LINE_FORMATS: Readonly<Record<string, { readonly path: number; readonly mode?: number }>> = {
  "1": { path: 8, mode: 5 },
  u: { path: 10, mode: 6 },
  "?": { path: 1 },
  "!": { path: 1 },
};
/** git-lfs keeps the real bytes of its files itself. */
const ONLY_FILTERED = ["!filter", "-filter", "filter=lfs"].map((attribute) => `:(exclude,attr:${attribute})`);

function mayHaveFilters(root: string): boolean {
  const attributes = readTail(join(root, ".gitattributes"), 100_000) ?? "";
  return /filter[= ]"?(?!"|lfs\b)/.test(repositoryConfig(root) + attributes);
}

/** Files of which `git status` does not tell the truth, each after the letter of its kind. Listed once for each index. */
function misreportedFiles(store: SnapshotStore, root: string): string[] {
  const stamp = stampOf(statOf(join(gitLayout(root).gitDirectory, "index")));
  const cache = readCache(store, "misreported");
  const [knownStamp, ...known] = cache.get(root)?.split("\0") ?? [];
  if (knownStamp === stamp) return known;
  const list = (...args: string[]): string =>
    store.git(["ls-files", "-z", ...args], { cwd: root, env: { GIT_LITERAL_PATHSPECS: "0" } }).stdout;
  // `h` is assumed unchanged. `S` and `s` are skipped, as is all that a sparse checkout leaves out.
  const hidden = (list("-v").match(/(?<=^|\0)[hSs] [^\0]+/g) ?? []).filter(
    (line) => line.startsWith("h") || statEntry(join(root, line.slice(2))),
  );
  const filtered = mayHaveFilters(root) ? nulFields(list("--", ...ONLY_FILTERED)) : [];
  const all = [...hidden, ...filtered.filter((path) => statEntry(join(root, path))).map((path) => `f ${path}`)];
  writeCache(store, "misreported", cache.set(root, [stamp, ...all].join("\0")));
  return all;
}

/** `output` is that of a `git status` that has already run. */
export function readStatus(store: SnapshotStore, root: string, output?: string): Status {
  const lines = nulFields(output ?? store.git(statusArguments(root), { cwd: root }).stdout);
  const header = (name: string): string | undefined => {
    const value = lines.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2];
    return value === "(initial)" || value === "(detached)" ? undefined : value;
  };
  const ownState = `${portableRelative(root, realPath(stateDirectory()))}/`;
  const newMode = /filemode\s*=\s*false/i.test(repositoryConfig(root)) ? "100644" : undefined;
  const files = new Map<string, ListedFile>();
  const unseen: string[] = [];
  for (const line of misreportedFiles(store, root)) {
    const path = line.slice(2);
    files.set(path, { path, stats: statEntry(join(root, path)), mode: newMode, isFiltered: line.startsWith("f") });
  }
  for (const line of lines) {
    const format = LINE_FORMATS[line.charAt(0)];
    const fields = format?.mode ? line.split(" ") : [];
    const path = format && (format.mode ? fields.slice(format.path).join(" ") : line.slice(2));
    if (!path || path.startsWith(ownState) || path.includes(TEMPORARY_SUFFIX)) continue;
    // An untracked path that ends in a slash is another repository, such as an agent's worktree.
    if (line.startsWith("!") || path.endsWith("/")) unseen.push(path.replace(/\/$/, ""));
    else if (format.mode) {
      const mode = fields[format.mode];
      files.set(path, { path, stats: Number(mode) === 0 ? undefined : statEntry(join(root, path)), mode });
    } else if (!TOOL_FOLDER.test(path.slice(0, path.lastIndexOf("/") + 1))) {
      const stats = statEntry(`${root}/${path}`);
      if (stats && !isPlaceholder(stats)) files.set(path, { path, stats, mode: newMode });
    }
  }
  return { head: header("oid"), branch: header("head"), files: [...files.values()], unseen };
}
