import { posix } from "node:path";
import { listAssets, readAsset } from "../../system/self.ts";

const FOLDER = "templates/workflows";
const IMPORT = /^import \{.*\} from "(.+)";\r?\n/gm;

/** Puts each imported file in the place of its first import. All then share one scope, so no two may declare a name. */
function withImports(path: string, included: Set<string>): string {
  return readAsset(path).replace(IMPORT, (_line, relative: string) => {
    const imported = posix.join(posix.dirname(path), relative);
    if (included.has(imported)) return "";
    included.add(imported);
    return `${withImports(imported, included).replace(/^export /gm, "")}\n`;
  });
}

/**
 * fable's workflows by file name, in the form that the client runs: `meta` first, no import, and a `return` at the top
 * level. That is not valid JavaScript, so the templates are modules, whose default export is the result.
 */
export function workflowScripts(): Map<string, string> {
  const paths = listAssets(FOLDER).filter((path) => posix.dirname(path) === FOLDER);
  const script = (path: string): string => withImports(path, new Set()).replace(/^export default /m, "return ");
  return new Map(paths.map((path) => [posix.basename(path), script(path)]));
}
