import { isListed } from "../../system/characters.ts";

const ALWAYS_HARMLESS =
  " status diff log show rev-parse rev-list ls-files ls-tree ls-remote grep blame shortlog describe merge-base check-ignore add fetch remote init ";
const HARMLESS_PAIRS = " stash:list stash:show worktree:list ";
const STARTS_A_BRANCH = " checkout:-b switch:-c ";
const LISTS_OR_ADDS = " branch tag push ";
const TAME_FLAGS = " -a -r -v -vv -l -u -q --all --list --show-current --set-upstream --quiet --contains --merged ";

/** `+main` forces a push, and one with no source, as in `:main`, deletes. */
function isTame(arg: string): boolean {
  return arg.startsWith("-") ? isListed(arg, TAME_FLAGS) : !arg.includes("+") && !arg.includes(":");
}

/** Whether git, with these arguments, only shows something or saves work. */
export function isHarmlessGit(args: readonly string[]): boolean {
  const first = args[0] ?? "";
  const pair = `${first}:${args[1]}`;
  if (first === "-C") return isHarmlessGit(args.slice(2));
  if (first === "--no-pager") return isHarmlessGit(args.slice(1));
  // git accepts any unambiguous start of `--amend`.
  if (first === "commit") return !args.some((arg) => arg.startsWith("--am"));
  if (isListed(pair, STARTS_A_BRANCH)) return args.length === 3 && !args[2]?.startsWith("-");
  if (isListed(first, LISTS_OR_ADDS)) return args.every(isTame);
  return isListed(first, ALWAYS_HARMLESS) || isListed(pair, HARMLESS_PAIRS);
}
