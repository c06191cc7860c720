import { isListed } from "../system/characters.ts";
import type { Check, CheckKind } from "./check.ts";
import { readSelection } from "./selection.ts";

/** Programs that run tasks by name, with the ecosystem that they belong to. */
const TASK_RUNNERS: Readonly<Record<string, string>> = {
  js: "npm pnpm yarn bun deno turbo nx lerna grunt gulp rush vp",
  jvm: "gradle gradlew mvn mvnw mvnd sbt mill ant lein",
  php: "composer",
  ruby: "rake",
  beam: "mix",
  python: "poe invoke inv pdm hatch pipenv pixi",
  "": "make gmake mingw32-make nmake ninja just task mage mise moon mask xc",
};

const NAMES_TESTS =
  /^(?:t|tests?|runtests?|unittests?|testthat|specs?|unit|e2e|integration|smoke|jest|vitest|pytest|rspec|phpunit|playwright|coverage|cov)$/;
const KIND_WORDS: readonly (readonly [CheckKind, RegExp])[] = [
  ["types", /^(?:typecheck|types?|tsc|mypy|pyright|phpstan)$/],
  [
    "lint",
    /^(?:lint|linter|eslint|oxlint|biome|golangci|flake8|pylint|shellcheck|clippy|vet|ruff|rubocop|checkstyle|ktlint|detekt|analy[sz]e)$/,
  ],
  ["test", NAMES_TESTS],
  ["build", /^(?:build|compile|assemble|bundle|package|jar|classes)$/],
  ["test", /^(?:check|checks|distcheck|verify|validate|ci|qa|precommit|prepush|preflight)$/],
];
/** In a task's name these mean that it prepares, tidies or never ends. */
const NOT_CHECKING = /^(?:watch|serve|install|setup|clean|reset|seed|generate|gen|deploy|update|list|help|open)$/;
/** `build:dev` is a build, but `test:dev` usually waits for changes. */
const NOT_TESTING = /^(?:dev|docs?)$/;
const FILLER =
  /^(?:run|testthat|check|checks|ci|all|cov|coverage|t|tests?|lint|build|types?|typecheck|verify|validate|fix)$/;
/** Flags of a task runner that take a value, which could be mistaken for the task. */
const VALUED = /^(?:-[CFfxp]|-pl|--(?:filter|prefix|workspace|cwd|dir|directory|file|justfile|tests|exclude-task))$/;
const SKIPS_TESTS = /-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|(?:-x|--exclude-task) :?test\b/;

function nameWords(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** What a task or script is for, going by a name such as `test:unit` or `run_checks`. */
export function kindOfName(name: string): CheckKind | undefined {
  const words = nameWords(name);
  if (words.some((word) => NOT_CHECKING.test(word))) return undefined;
  if (words.includes("format") || words.includes("fmt")) return words.includes("check") ? "lint" : undefined;
  if (words.includes("compile")) return "build";
  const kind = KIND_WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
  return kind === "test" && words.some((word) => NOT_TESTING.test(word)) ? undefined : kind;
}

/** The words of a name that set it apart from the whole suite: `e2e` in `test:e2e`. */
export function suiteOfName(name: string): string[] {
  return nameWords(name).filter((word) => !FILLER.test(word));
}

function operandsOf(args: readonly string[], ecosystem: string): string[] {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const takesValue = (flag = ""): boolean => VALUED.test(flag) || (flag === "-w" && ecosystem === "js");
  return own.filter((word, at) => !/^-|=|^\d+$/.test(word) && !takesValue(own[at - 1]));
}

/** A package manager runs one script, named after its own subcommands. The others take a list of tasks. */
function taskNames(program: string, operands: readonly string[], ecosystem: string): string[] {
  if (ecosystem === "" || ecosystem === "jvm" || /^(?:rake|turbo|nx|grunt|gulp)$/.test(program)) return [...operands];
  if (operands[0] === "ci") return [];
  const rest = operands[0] === "workspace" ? operands.slice(2) : operands;
  const name = rest.find((word) => !/^(?:run|run-script|run-many|affected|task|workspaces|foreach)$/.test(word));
  return name === undefined || /\/|\.\w+$/.test(name) ? [] : [name];
}

/** Nx names its tasks as `-t lint test` or `--targets=lint,test`. */
function nxWords(word: string): string[] {
  return /^(?:-t|--targets?|run-many|affected)$/.test(word) ? [] : word.replace(/^(?:-t|--targets?)=/, "").split(",");
}

/** The script that a call runs only if there is one. */
export function optionalScript(program: string, args: readonly string[]): string | undefined {
  return args.includes("--if-present") ? taskNames(program, operandsOf(args, "js"), "js")[0] : undefined;
}

function jvmCheck(names: readonly string[], args: readonly string[]): Pick<Check, "kind" | "buildsToo"> | undefined {
  const buildsToo = names.some((name) => /(?:^|:)(?:build|package|install|verify)$/.test(name));
  if (!buildsToo && !names.some((name) => kindOfName(name) === "test")) return undefined;
  return SKIPS_TESTS.test(args.join(" ")) ? { kind: "build" } : { kind: "test", buildsToo };
}

/** The check that a call of npm, make, Gradle or the like stands for. */
export function taskCheck(program: string, args: readonly string[]): Check | undefined {
  const found = Object.keys(TASK_RUNNERS).find((name) => isListed(program, TASK_RUNNERS[name] ?? ""));
  if (found === undefined) return undefined;
  const isMake = /make$|^ninja$/.test(program);
  if (args.includes("--dry-run") || (isMake && args.includes("-n"))) return undefined;
  const ecosystem = found || undefined;
  const words = program === "nx" ? args.flatMap(nxWords) : args;
  const operands = operandsOf(words, found);
  const names = taskNames(program, operands, found);
  const selection = readSelection(
    words.filter((word) => !names.includes(word) && !/^(?:run-script|task|workspace)$/.test(word)),
  );
  const name = names.find((each) => kindOfName(each) === "test") ?? names.find(kindOfName);
  const targets = [...selection.targets, ...suiteOfName(name ?? "")];
  const asJvm = found === "jvm" ? jvmCheck(names, args) : undefined;
  if (asJvm) return { ecosystem, ...selection, targets: targets.filter((word) => word !== "package"), ...asJvm };
  const kind = name === undefined ? undefined : kindOfName(name);
  // A task such as `validate` may hold no tests.
  const buildsToo = kind === "test" && !nameWords(name ?? "").some((word) => NAMES_TESTS.test(word));
  if (kind) return { kind, ecosystem, targets, filters: selection.filters, buildsToo: buildsToo || undefined };
  if (
    operands.every((word) => word === "all" || word === "clean") &&
    operands.at(-1) !== "clean" &&
    (isMake || program === "rake")
  ) {
    return { kind: isMake ? "build" : "test", ecosystem, ...selection };
  }
  return names.includes("start") ? { kind: "run", ecosystem, targets: [], filters: [] } : undefined;
}

export function taskRunnerNames(): string[] {
  return Object.values(TASK_RUNNERS).flatMap((names) => names.split(" "));
}
