import { TOOL_FOLDER } from "../../snapshots/files.ts";
import { folderEntries, statOf } from "../../system/files.ts";

/** Besides those that snapshots leave out: folders that only tools write, but that may be worth a copy. */
const OTHER_TOOL_FOLDER =
  /^(jspm_packages|\.?venv[\w.-]*|\.(ipynb_checkpoints|output|swc|expo|terraform|serverless|aws-sam|build|npm|_cacache|Trash|[\w-]*caches)|Caches|cmake-build-[\w-]+|playwright-report|test-results|storybook-static|zig-cache)$/;

/** Where package managers keep what they have fetched. */
const TOOL_STORE =
  /(^|\/)(apt\/lists|\.m2\/repository|\.cargo\/(registry|git)|go\/pkg|\.nuget\/packages|\.ivy2|pnpm\/store|Trash|(npm|pip|yarn)-cache|virtualenvs|\.rustup\/toolchains|\.nvm\/versions)(\/|$)/;

/** Names that usually mean build output, though some projects keep sources under them. */
const OUTPUT_FOLDER =
  /^(_?build([-_.][\w.-]+)?|dist([-_][\w-]+)?|out|target|obj|coverage|_site|\.?te?mp|logs?|caches?)$/i;

/** Names that mean output or fetched code only where git is told to ignore them. */
const IGNORED_OUTPUT_FOLDER =
  /^(bin|lib|esm?|cjs|vendor|deps|Pods|env|pkg|public|site|static|gen|\.?generated|__generated__|outputs?|artifacts|reports?|debug|release|x64|classes|\.(yarn|bundle|vercel|netlify|wrangler|vs|cxx|idea|husky|direnv|pixi))$/i;

const PART_OF_ENVIRONMENT =
  /^(bin|Scripts|lib(64)?|include|share|etc|man|pyvenv\.cfg|CACHEDIR\.TAG|\.(gitignore|lock|DS_Store))$/i;

const THROWAWAY_FILE =
  /\.(log(\.\d+)?(\.gz)?|tmp|temp|py[co]|o|obj|class|tsbuildinfo|pid|lock|lockb|sock|sw[op]|orig|rej|bak|prof|profraw|gcda|gcno|aux|stackdump)$|~$|^(\.DS_Store|Thumbs\.db|\.coverage(\..+)?|\.\w*cache|nohup\.out|a\.out|core(\.\d+)?|(package-lock|npm-shrinkwrap)\.json|pnpm-lock\.yaml|go(\.work)?\.sum|Package\.resolved|packages\.lock\.json|.*\.lockfile|\.terraform\.lock\.hcl|(coverage|junit|lcov)\.(xml|out|info|json))$/;

const IGNORED_OUTPUT_FILE =
  /\.([cm]?js|css|map|d\.ts|html|so|dylib|dll|exe|a|lib|pdb|wasm|node|jar|war|whl|tgz|vsix|apk|out|test|beam|pb\.\w+)$|[._]gen(erated)?\.\w+$/;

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

/** A cache or a Python environment says what it is, whatever its name. `python -m venv .` puts one among sources. */
export function isMarkedByTool(folder: string): boolean {
  if (statOf(`${folder}/pyvenv.cfg`)) return folderEntries(folder).every((name) => PART_OF_ENVIRONMENT.test(name));
  return statOf(`${folder}/CACHEDIR.TAG`) !== undefined && !statOf(`${folder}/.git`);
}

/** Whether an ignored file or folder can be made again. What is not recognised, such as `.env` or `data/`, cannot. */
export function isRebuilt(path: string, isFolder: boolean): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (isFolder) return OUTPUT_FOLDER.test(name) || IGNORED_OUTPUT_FOLDER.test(name) || isMarkedByTool(path);
  if (/config|secret|local|credential|^\.env/i.test(name)) return false;
  const isCompiledProgram = !name.includes(".") && ((statOf(path)?.mode ?? 0) & 0o111) !== 0;
  return isCompiledProgram || IGNORED_OUTPUT_FILE.test(name);
}

/** Whether its name says that nobody will miss it, however large it is. `outputs/` and `.bak` do not say so. */
export function isScratch(relative: string): boolean {
  return isInToolFolder(relative) || SCRATCH.test(relative);
}
