import { isAbsolutePath, nameOf } from "../../shell/paths.ts";
import { isMarkedByTool, TOOL_FOLDER } from "../../snapshots/files.ts";
import { statOf } from "../../system/files.ts";

/** Besides those that snapshots leave out: folders that only tools write, but that may be worth a copy. */
const OTHER_TOOL_FOLDER =
  /^(\.?venv[\w.-]*|\.(ipynb_checkpoints|output|build|npm|_cacache|Trash|[\w-]*caches)|Caches|playwright-report|test-results|storybook-static)$/;

/** Where package managers keep what they have fetched. */
const TOOL_STORE =
  /(^|\/)(apt\/lists|\.m2\/repository|\.cargo\/(registry|git)|go\/pkg|\.nuget\/packages|\.ivy2|pnpm\/store|Trash|(npm|pip|yarn)-cache|virtualenvs|\.rustup\/toolchains|\.nvm\/versions)(\/|$)/;

/** Names that usually mean build output, though some projects keep sources under them. */
const OUTPUT_FOLDER =
  /^(_?build([-_.][\w.-]+)?|dist([-_][\w-]+)?|out|target|obj|coverage|_site|\.?te?mp|logs?|caches?)$/i;

/** Names that mean output or fetched code only where git is told to ignore them. */
const IGNORED_OUTPUT_FOLDER =
  /^(bin|lib|esm?|cjs|vendor|deps|Pods|pkg|site|gen|\.?generated|__generated__|debug|release|x64|classes|\.(yarn|bundle|vercel|netlify|vs|cxx|husky|direnv|pixi))$/i;

/** The same, but they may hold a result or a setting that the user would want to hear of. */
const IGNORED_RESULTS_FOLDER = /^(env|public|static|outputs?|artifacts|reports?|\.(wrangler|idea))$/i;

const THROWAWAY_FILE =
  /\.(log(\.\d+)?(\.gz)?|tmp|temp|py[co]|o|obj|class|tsbuildinfo|pid|lock|lockb|sock|sw[op]|orig|rej|bak|prof|profraw|gcda|gcno|aux|stackdump)$|~$|^(\.DS_Store|Thumbs\.db|\.coverage(\..+)?|\.\w*cache|nohup\.out|a\.out|core(\.\d+)?|(package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|go(\.work)?\.sum|Package\.resolved|packages\.lock\.json|.*\.lockfile|\.terraform\.lock\.hcl|(coverage|junit|lcov)\.(xml|out|info|json))$/;

const IGNORED_OUTPUT_FILE =
  /\.([cm]?js|css|map|d\.ts|html|so|dylib|dll|exe|a|lib|pdb|wasm|node|jar|war|whl|tgz|vsix|apk|out|test|beam|pb\.\w+)$|[._]gen(erated)?\.\w+$/;

/** What a running program keeps beside its data, and removes when it is done. */
const TRANSIENT_FILE = /\.(log(\.\d+)?|tmp|pid|sw[op])$|-(wal|shm|journal)$/;
const BUILT_FILE = /\.(lock|map|so|a|dll|exe|out)$|^\.coverage(\..+)?$|^(coverage|junit|lcov)\.(xml|info|json)$/;

const SCRATCH =
  /(^|\/)(_?build([-_.][\w.-]+)?|dist|target|obj|bin|vendor|deps|Pods|coverage|_site|\.?te?mp|caches?|logs|generated|debug|release|\.(yarn|bundle|vs|cxx|direnv|pixi))(\/|$)|\.(log(\.\d+)?|tmp|out)$|(^|\/)core(\.\d+)?$/i;

/** Whether a path, given from the top of a project or home, lies in a folder that only tools write. */
export function isInToolFolder(relative: string): boolean {
  return (
    TOOL_FOLDER.test(relative) ||
    relative.split("/").some((name) => OTHER_TOOL_FOLDER.test(name)) ||
    TOOL_STORE.test(relative)
  );
}

export function isThrowawayFile(name: string): boolean {
  return THROWAWAY_FILE.test(name);
}

/** The start of a path, up to its first folder that is named like build output. */
export function outputFolderOf(relative: string, isFolder: boolean): string | undefined {
  const names = relative.split("/");
  const index = names.slice(0, isFolder ? undefined : -1).findIndex((name) => OUTPUT_FOLDER.test(name));
  return index < 0 ? undefined : names.slice(0, index + 1).join("/");
}

/** Whether an ignored file or folder can be made again. What is not recognised, such as `.env` or `data/`, cannot. */
export function isRebuilt(path: string, isFolder: boolean): boolean {
  const name = nameOf(path);
  if (!isFolder) return isGenerated(name, !name.includes(".") && ((statOf(path)?.mode ?? 0) & 0o111) !== 0);
  const isNamed = [OUTPUT_FOLDER, IGNORED_OUTPUT_FOLDER, IGNORED_RESULTS_FOLDER].some((names) => names.test(name));
  return isNamed || isMarkedByTool(path);
}

function isGenerated(name: string, isProgram: boolean): boolean {
  return !/config|secret|local|credential|^\.env/i.test(name) && (isProgram || IGNORED_OUTPUT_FILE.test(name));
}

/** Whether its name says that nobody will miss it, however large it is. `outputs/` and `.bak` do not say so. */
export function isScratch(relative: string): boolean {
  return isInToolFolder(relative) || SCRATCH.test(relative);
}

export function isTransient(path: string): boolean {
  return TRANSIENT_FILE.test(path);
}

/** Whether a file that no commit holds looks like a program's output. It is kept all the same, but is not worth a message. */
export function isOutput(path: string, { executable = false, isIgnored = false } = {}): boolean {
  const name = nameOf(path);
  const isProgram = executable && !name.includes(".");
  if (isTransient(name) || BUILT_FILE.test(name) || (isIgnored && isGenerated(name, false))) return true;
  if (isAbsolutePath(path)) return false;
  const folders = path.split("/").slice(0, -1);
  const isBuilt = (folder: string): boolean =>
    (OUTPUT_FOLDER.test(folder) && !/^logs?$/i.test(folder)) || (isIgnored && IGNORED_OUTPUT_FOLDER.test(folder));
  return isProgram || folders.includes("bin") || folders.some(isBuilt) || isInToolFolder(path);
}
