// Which files on disk are worth a copy where git does not say: in ignored folders, and in folders without git.
import type { Stats } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Config } from "../project/config/config.ts";
import { stateDirectory } from "../project/state/folders.ts";
import { TEMPORARY_SUFFIX } from "../system/atomic-write.ts";
import { dotGitOf, folderEntries, linkStatOf, statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";

export const MIB = 1024 * 1024;
/** The most entries that one search looks at. */
export const MOST_FILES = 10_000;

/** Names that only a tool gives to a folder. */
export const TOOL_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|jspm_packages|__pycache__|site-packages|\.(?:venv|tox|nox|eggs|hypothesis|nyc_output|next|nuxt|svelte-kit|astro|angular|turbo|vite|docusaurus|gradle|dart_tool|stack-work|terraform|swc|expo|serverless|aws-sam|pnpm-store|[\w-]*cache)|[^/]+\.(?:egg-info|dSYM)|DerivedData|CMakeFiles|cmake-build-[\w-]+|htmlcov|zig-(?:out|cache)|dist-newstyle|cdk\.out)(?:\/|$)/;
/** What a tool leaves in a folder that it fills, whatever the folder is called. */
const TOOL_MARKS = [
  "CACHEDIR.TAG",
  "conda-meta",
  "CMakeCache.txt",
  "meson-private",
  ".ninja_log",
  "project.assets.json",
  "composer/installed.json",
  "Manifest.lock",
];
/** Where a tool puts its output by convention. The name counts only beside that tool's project file. */
const OUTPUT_BESIDE: readonly (readonly [folder: RegExp, projectFile: RegExp])[] = [
  [/^(dist|build|out|coverage|\.output|storybook-static|playwright-report|test-results)$/, /^(package|deno)\.json$/],
  [/^(dist|build)$/, /^(pyproject\.toml|setup\.py)$/],
  [/^target$/, /^(Cargo\.toml|pom\.xml|build\.sbt)$/],
  [/^build$/, /^(build\.gradle(\.kts)?|CMakeLists\.txt|pubspec\.yaml)$/],
  [/^(bin|obj)$/, /\.(cs|fs|vb)proj$/],
  [/^(_build|deps)$/, /^(mix\.exs|rebar\.config|dune-project)$/],
  [/^vendor$/, /^go\.mod$/],
  [/^\.build$/, /^Package\.swift$/],
];
const COMPILED = /\.(?:o|py[co]|class|rlib|beam|gc(?:da|no)|tsbuildinfo)$|^(?:\.DS_Store|Thumbs\.db|\.\w+cache)$/;
const PART_OF_ENVIRONMENT =
  /^(bin|Scripts|lib(64)?|include|share|etc|man|pyvenv\.cfg|CACHEDIR\.TAG|\.(gitignore|lock|DS_Store))$/i;
const SOURCE_BESIDE_MARK = /^(?:\.git|src|setup\.py|pyproject\.toml|requirements\.txt|CMakeLists\.txt)$|\.py$/;

export interface DiskFile {
  /** Relative to a root, with forward slashes, or absolute. */
  readonly path: string;
  readonly stats: Stats;
}

/** Undefined unless it is a file or a symlink, the two things that a snapshot holds. */
export function statEntry(path: string): Stats | undefined {
  const stats = linkStatOf(path);
  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

/** While a sandboxed command runs, an empty read-only file stands at each path that it may not write. */
export function isPlaceholder({ size, mode }: Stats): boolean {
  return size === 0 && (mode & 0o222) === 0;
}

/** Such a folder says what it is, whatever its name. `python -m venv .` and `cmake .` leave their marks among sources. */
export function isMarkedByTool(folder: string): boolean {
  if (statOf(join(folder, "pyvenv.cfg"))) return folderEntries(folder).every((name) => PART_OF_ENVIRONMENT.test(name));
  const isMarked = TOOL_MARKS.some((mark) => statOf(join(folder, mark)));
  return isMarked && !folderEntries(folder).some((name) => SOURCE_BESIDE_MARK.test(name));
}

/** Whether a tool makes this again: dependencies, caches and build output. A name such as `log` or `.bak` proves nothing. */
export function isRebuildable(path: string, isFolder: boolean): boolean {
  const name = basename(path);
  if (!isFolder) return COMPILED.test(name);
  if (TOOL_FOLDER.test(name) || isMarkedByTool(path)) return true;
  return OUTPUT_BESIDE.some(
    ([folder, projectFile]) => folder.test(name) && folderEntries(dirname(path)).some((file) => projectFile.test(file)),
  );
}

interface Search {
  readonly files: readonly DiskFile[];
  /** Folders that were left out, as the search had grown too large. */
  readonly unsearched: readonly string[];
}

/**
 * The files at and below some paths, less what can be rebuilt. Shallow and small folders go first. A repository on the
 * way has snapshots of its own, so its files count only when they are asked for, and its `.git` never does.
 */
export function findFiles(
  root: string,
  paths: readonly string[],
  { most = MOST_FILES, inRepositories = false } = {},
): Search {
  const [files, unsearched]: [DiskFile[], string[]] = [[], []];
  const ownState = realPath(stateDirectory());
  let room = most;
  for (let level = paths; level.length > 0; ) {
    const folders: [path: string, names: string[]][] = [];
    for (const path of level) {
      const absolute = path === "" ? root : root === "" ? path : join(root, path);
      const stats = linkStatOf(absolute);
      if (!stats || path.endsWith(TEMPORARY_SUFFIX) || absolute === ownState) continue;
      if (path !== "" && (basename(path) === ".git" || isRebuildable(absolute, stats.isDirectory()))) continue;
      if (stats.isSymbolicLink() || (stats.isFile() && !isPlaceholder(stats))) files.push({ path, stats });
      else if (stats.isDirectory() && (inRepositories || path === "" || !dotGitOf(absolute)))
        folders.push([path, folderEntries(absolute)]);
    }
    level = folders
      .sort(([, a], [, b]) => a.length - b.length)
      .flatMap(([folder, names]) => {
        if (names.length > room) {
          unsearched.push(`${folder || "."}/`);
          return [];
        }
        room -= names.length;
        return names.map((name) => (folder === "" ? name : `${folder}/${name}`));
      });
  }
  return { files, unsearched };
}

/** Why `keepPaths` could not keep everything at these absolute paths, or undefined if it could. It reads no file. */
export function tooBigToKeep(paths: readonly string[], { snapshots }: Config): string | undefined {
  const { files, unsearched } = findFiles("", paths, { inRepositories: true });
  if (unsearched.length > 0) return `it holds more than ${MOST_FILES.toLocaleString("en")} files`;
  const bytes = files.reduce((sum, { stats }) => sum + stats.size, 0);
  const most = snapshots.maxIgnoredMiB;
  return bytes > most * MIB ? `it holds more than ${most} MiB (snapshots.maxIgnoredMiB)` : undefined;
}
