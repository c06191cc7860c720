import { isReadOnlySubcommand, removalOfStore } from "../../programs/quick.ts";
import { isNamed, POSIX_SHELLS, PYTHON, stemOf } from "../../shell/program-names.ts";
import { holdsAny, isListed } from "../../system/characters.ts";
import { WATCHED } from "./names.generated.ts";

/**
 * What a call that the guard lets through means for receipts.
 * - `readOnly`: it changes no code.
 * - `mayWrite`: it may write any file, and is no check.
 * - `needsRules`: it may be a check or name what it writes, so the rules must record it.
 */
export type QuickClass = "readOnly" | "mayWrite" | "needsRules";

type Args = readonly string[];

const HOSTING_TOPICS = "pr issue run search auth workflow";
const CONTAINER_CHORES = "ps logs up start stop restart pull build";
const PACKAGE_MANAGERS = "npm pnpm yarn bun cargo dotnet uv poetry";
const BUILD_TOOLS = "mvn mvnw gradle gradlew";
const TASKS = "test build check lint clippy fmt format typecheck compile package start dev";
const INSTALLS = "install ci add sync";
const PASS_ARGUMENTS_ON = "npm:test npm:run cargo:test cargo:clippy";
const STARTS_A_BINARY = "dlx x";

const ALWAYS_HARMLESS =
  "status diff log show rev-parse rev-list ls-files ls-tree ls-remote grep blame shortlog describe merge-base check-ignore add fetch remote init";
const HARMLESS_PAIRS = "stash:list stash:show worktree:list";
const TAME_FLAGS = "-a -r -v -vv -l -u -q --all --list --show-current --set-upstream --quiet --contains --merged";

/** Whether the guard or its reader may make something of a program. Any other is harmless to them, whatever follows it. */
export function isWatched(program: string): boolean {
  const stem = stemOf(program);
  return stem === "" || isListed(stem, WATCHED);
}

/** `+main` forces a push, and one with no source, as in `:main`, deletes. */
function isTame(arg: string): boolean {
  return arg.startsWith("-") ? isListed(arg, TAME_FLAGS) : !arg.includes("+") && !arg.includes(":");
}

/** Whether git, with these arguments, only shows something or saves work. */
function isHarmlessGit(args: readonly string[]): boolean {
  const first = args[0] ?? "";
  const pair = `${first}:${args[1]}`;
  if (first === "-C") return isHarmlessGit(args.slice(2));
  if (first === "--no-pager") return isHarmlessGit(args.slice(1));
  // git accepts any unambiguous start of `--amend`.
  if (first === "commit") return !args.some((arg) => arg.startsWith("--am"));
  if (first === "push") return args.every(isTame);
  // A new branch or tag is noted, so that the session may remove it.
  if (first === "branch" || first === "tag") return args.slice(1).every((arg) => isListed(arg, TAME_FLAGS));
  return isListed(first, ALWAYS_HARMLESS) || isListed(pair, HARMLESS_PAIRS);
}

function anyHas(args: Args, ...parts: string[]): boolean {
  return args.some((arg) => holdsAny(arg.toLowerCase(), ...parts));
}

/** Whether a flag holds a letter, alone or among others, in either case. */
export function anyFlagHas(args: Args, letter: string): boolean {
  return args.some((arg) => arg.startsWith("-") && arg.toLowerCase().includes(letter));
}

/** awk's `print > "file"`. */
function mayPrintToFile(code: string): boolean {
  return code.split(">").some((part, at) => at > 0 && part.trimStart().startsWith('"'));
}

/** Django's `manage.py` can wipe a database. */
function isScript(word: string): boolean {
  return word.includes(".") && !word.startsWith("-") && !word.endsWith("manage.py");
}

/** Of the word after `run`. `yarn run rimraf` starts a package's binary, and behind an option any word may follow. */
function isTaskName(word: string): boolean {
  return isListed(word, TASKS) || !(word.startsWith("-") || isListed(word, STARTS_A_BINARY) || isWatched(word));
}

function packageManagerUse(program: string, first: string, second = ""): QuickClass | undefined {
  if (isListed(first, INSTALLS)) return "mayWrite";
  if (first !== "run") return isListed(first, TASKS) ? "needsRules" : undefined;
  // These two run any command, and are still on the call only if that command is not a plain one.
  return program !== "uv" && program !== "poetry" && isTaskName(second) ? "needsRules" : undefined;
}

/** Interpreters, package managers and other programs whose first word says what they do. */
function useByFirstWord(program: string, args: Args): QuickClass | undefined {
  const first = args[0] ?? "";
  // What follows `--` is a command of its own for some, and only arguments for others.
  if (args.includes("--")) return isListed(`${program}:${first}`, PASS_ARGUMENTS_ON) ? "needsRules" : undefined;
  if (isReadOnlySubcommand(program, first)) return "readOnly";
  if (program === "docker" || program === "docker-compose") {
    return isListed(first === "compose" ? (args[1] ?? "") : first, CONTAINER_CHORES) ? "needsRules" : undefined;
  }
  if (isListed(program, BUILD_TOOLS)) {
    return args.every((arg) => arg.startsWith("-") || isListed(arg, TASKS)) ? "needsRules" : undefined;
  }
  const runsScripts = isNamed(program, `${PYTHON} ${POSIX_SHELLS} node bun tsx ts-node ruby`);
  const isManager = isListed(program, PACKAGE_MANAGERS);
  if ((runsScripts || isManager) && first === "--version" && args.length === 1) return "readOnly";
  if (runsScripts && isScript(first)) return "needsRules";
  return isManager ? packageManagerUse(program, first, args[1]) : undefined;
}

/** The commonest harmless uses of watched programs. Undefined for any other use. */
export function harmlessUse(program: string, args: Args): QuickClass | undefined {
  switch (program) {
    case "git":
      return isHarmlessGit(args) ? "readOnly" : undefined;
    case "gh":
      if (args[0] === "api") return anyHas(args, "delete") ? undefined : "readOnly";
      return isListed(args[0] ?? "", HOSTING_TOPICS) && !args.includes("download") ? "readOnly" : undefined;
    case "mise":
      return args[0] === "run" && !removalOfStore(args) ? "needsRules" : undefined;
    case "sed":
      return anyFlagHas(args, "i") ? undefined : "readOnly";
    case "awk":
      if (anyHas(args, "system")) return undefined;
      return args.some(mayPrintToFile) || anyFlagHas(args, "i") ? "needsRules" : "readOnly";
    case "find":
      return anyHas(args, "-exec", "-ok", "-delete", "-fprint") ? undefined : "readOnly";
    case "curl":
      if (anyHas(args, "delete")) return undefined;
      if (!anyFlagHas(args, "o")) return "readOnly";
      return args.includes("/dev/null") ? "needsRules" : undefined;
    case "source":
    case ".":
      return args.length === 1 && args[0]?.endsWith("activate") ? "mayWrite" : undefined;
    default:
      return useByFirstWord(program, args);
  }
}
