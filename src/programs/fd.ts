import { literal, texts, type Word } from "../shell/command.ts";
import { type Answer, expressionTest } from "../shell/expression.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { fitsWildcard } from "../shell/wildcard.ts";
import type { Entry, Search } from "./effect.ts";
import type { Program } from "./program.ts";

const VALUED =
  "-e --extension -t --type -E --exclude -d --max-depth --min-depth -S --size --changed-within --changed-before -j --threads -c --color -o --owner --and --search-path --ignore-file --max-results";

/** `fd pattern folder -x rm`. */
export const fd: Program = {
  names: "fd fdfind",
  effects({ args }) {
    const split = args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
    if (split < 0 || args[split + 1]?.text !== "rm") return [];
    const recursive = readOptions(args.slice(split + 2)).has("-r", "-R");
    return fdSearches(args.slice(0, split)).map((found) => ({ kind: "delete", recursive, ...found }));
  },
};

export function fdSearches(args: readonly Word[]): { target: Word; search: Search }[] {
  const options = readOptions(args, { valued: VALUED });
  const [{ text: pattern } = literal(""), ...operands] = options.operands;
  const folders = [...operands, ...options.values("--search-path")];
  const endings = texts(options.values("-e", "--extension")).map((ending) => ending.replace(/^\.?/, ".").toLowerCase());
  const excluded = texts(options.values("-E", "--exclude"));
  const types = texts(options.values("-t", "--type"));
  const seesHidden = options.has("-H", "--hidden", "-u", "--unrestricted");
  const fits = patternTest(pattern, options);
  const skips = ({ name }: Entry): boolean =>
    (name.startsWith(".") && !seesHidden) || excluded.some((glob) => fitsWildcard(glob, name));
  const search: Search = {
    minDepth: 1,
    maxDepth: Number(options.values("-d", "--max-depth")[0]?.text ?? Number.POSITIVE_INFINITY),
    selective: !/^\^?\.?\*?$/.test(pattern) || endings.length > 0,
    finds: (entry) =>
      !skips(entry) &&
      fits(options.has("-p", "--full-path") ? entry.absolute : entry.name) !== false &&
      (endings.length === 0 || endings.some((ending) => entry.name.toLowerCase().endsWith(ending))) &&
      (types.length === 0 || types.some((type) => isOfType(entry, type))),
    skips,
  };
  return (folders.length > 0 ? folders : [literal(".")]).map((target) => ({ target, search }));
}

function patternTest(pattern: string, options: Options): (text: string) => Answer {
  // Case counts only if the pattern has a capital.
  const ignoreCase = options.has("-i", "--ignore-case") || pattern === pattern.toLowerCase();
  if (options.has("-F", "--fixed-strings")) return expressionTest(RegExp.escape(pattern), ignoreCase);
  if (!options.has("-g", "--glob")) return expressionTest(pattern, ignoreCase);
  const choices = /^(.*)\{([^{}]*)\}(.*)$/.exec(pattern);
  const globs = choices?.[2]?.split(",").map((choice) => choices[1] + choice + choices[3]) ?? [pattern];
  return (text) =>
    globs.some((glob) => glob.includes("{") || fitsWildcard(glob.replaceAll("**/", "*"), text, ignoreCase));
}

/** Empty files and links hold no work. */
function isOfType({ isFolder }: Entry, type: string): boolean {
  return (isFolder ? /^(d|dir|directory)$/ : /^(f|file|x|executable)$/).test(type);
}
