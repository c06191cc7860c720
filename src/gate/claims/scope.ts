// What a test run was certainly limited to. A receipt's targets may also hold the value of an option that fable does not know.
import { basename, dirname, join, resolve } from "node:path";
import type { StoredReceipt } from "../../checks/receipts/receipt.ts";
import { isTestFile } from "../../snapshots/code.ts";
import { isFolder, statOf } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { textOf } from "./record.ts";

const MANIFESTS = [
  "package.json",
  "Cargo.toml",
  "go.mod",
  "pyproject.toml",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
];
const PACKAGES_FOLDER = /^(?:packages|apps|crates|services|libs|modules)$/;
const NAME_FILTER = /^(?:-[ktg]|-run|--(?:grep|tests?|test-?name-?pattern)|-Dtest) (?!\W*$|not )/i;
const PACKAGE_OPTION =
  /(?:^| )(?:-p|-pl|-w|-F|--package|--workspace|--filter|workspace)[ =]'?([\w@./:][\w@./:-]*)(?='?(?: |$))/g;
const GRADLE_TASK = / :?(\w[\w:-]*):test\b/g;
/** Operands that a receipt leaves out of its targets, as they mean everything. */
const EVERYTHING = / (?:\.\/)?(?:\.|\.\.\.|src|lib|tests?|specs?)\/?(?: |$)/;

const DJANGO = /^(?:manage\.py|django-admin|django) test$/;

/** Django and unittest take `shop.tests.CartTest`: a package or module, and perhaps a class and a method in it. */
function placeOfLabel(label: string, cwd: string): { path: string; hasName: boolean } | undefined {
  const parts = /^\w+(?:\.\w+)*$/.test(label) ? label.split(".") : [];
  for (let length = parts.length; length > 0; length--) {
    const stem = join(cwd, ...parts.slice(0, length));
    if (statOf(`${stem}.py`)) return { path: `${stem}.py`, hasName: length < parts.length && parts[length] !== "py" };
    if (length === parts.length && isFolder(stem)) return { path: stem, hasName: false };
  }
  return undefined;
}

function labelsOf({ tool = "", targets, cwd }: StoredReceipt): ReturnType<typeof placeOfLabel>[] {
  return tool === "unittest" || DJANGO.test(tool) ? targets.map((target) => placeOfLabel(target, cwd)) : [];
}

/** Absolute paths of files and folders. */
export function pathsOf(run: StoredReceipt): string[] {
  const { command, cwd, targets, tool, filters } = run;
  if (
    EVERYTHING.test(command.replace(/^\S+(?: run)?(?: \S+ \S+| \S*manage\.py)? test\b/, "")) ||
    filters.some((filter) => /ignore|exclude/.test(filter))
  )
    return [];
  const labels = labelsOf(run);
  return targets.flatMap((target, at) => {
    if (labels[at]) return labels[at].path;
    const path = target.replace(/::.*|[^/]*\*.*/, "");
    if (tool === "go test") return command.includes(` ./${path}`) ? resolve(cwd, path) : [];
    const isPath = /\.\w+$/.test(path)
      ? isTestFile(path)
      : path.includes("/") || (tool !== undefined && isFolder(join(cwd, path)));
    return isPath && tool !== "cargo test" ? resolve(cwd, path) : [];
  });
}

/** Without their scope or parent folders. */
export function packagesNamed({ command, ecosystem, tool }: StoredReceipt): string[] {
  const selectsPackages = tool === "cargo test" || (tool === undefined && (ecosystem === "js" || ecosystem === "jvm"));
  // pnpm's `core...` and Maven's `-am` take in the packages around the one named.
  if (!selectsPackages || /\.\.\.| -amd?\b/.test(command)) return [];
  const [own = ""] = command.split(" -- ");
  const found = [...own.matchAll(PACKAGE_OPTION), ...(ecosystem === "jvm" ? own.matchAll(GRADLE_TASK) : [])];
  return found
    .map(([, name = ""]) => basename(name.replaceAll(":", "/")))
    .filter((name) => !/^(?:run|test)$/.test(name));
}

export function selectsByName(run: StoredReceipt): boolean {
  const { command, filters, targets, tool } = run;
  // To a package manager, `--filter` names a package.
  if (tool !== undefined && filters.some((filter) => filter.startsWith("--filter "))) return true;
  if (tool === "cargo test" && targets.some((target) => command.startsWith(`cargo test ${target}`))) return true;
  const labels = labelsOf(run);
  if (labels.length > 0 && labels.every((label) => label?.hasName)) return true;
  return filters.some((filter) => NAME_FILTER.test(filter)) || targets.some((target) => target.includes("::"));
}

/** The folder of the package that holds a path. */
export function packageOf(path: string, root: string): string {
  if (path === root || !isWithin(path, root)) return root;
  const isMember =
    PACKAGES_FOLDER.test(basename(dirname(path))) && dirname(dirname(path)) === root && !/\.\w+$/.test(path);
  return isMember || MANIFESTS.some((name) => statOf(join(path, name))) ? path : packageOf(dirname(path), root);
}

export function isNamed(folder: string, name: string): boolean {
  const declared = ["package.json", "Cargo.toml"].map(
    (file) => /\bname"? ?[:=] ?"([^"]+)"/.exec(textOf(folder, file))?.[1],
  );
  const known = declared.flatMap((each) => (each ? basename(each) : []));
  return name === basename(folder) || (known.length > 0 ? known.includes(name) : name.endsWith(basename(folder)));
}
