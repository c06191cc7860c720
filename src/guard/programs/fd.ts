import { literal, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { fitsExpression, fitsWildcard } from "../../shell/wildcard.ts";
import type { Entry, Program, Search } from "../effect.ts";

/** `fd pattern folder -x rm`. */
export const fd: Program = {
  names: ["fd", "fdfind"],
  effects({ args }) {
    const split = args.findIndex(({ text }) => /^(-[xX]|--exec(-batch)?)$/.test(text));
    if (split < 0 || args[split + 1]?.text !== "rm") return [];
    const recursive = readOptions(args.slice(split + 2)).has("-r", "-R");
    return fdSearches(args.slice(0, split)).map((found) => ({ kind: "delete", recursive, ...found }));
  },
};

export function fdSearches(args: readonly Word[]): { target: Word; search: Search }[] {
  const options = readOptions(args, { valued: "-e --extension -t --type -E --exclude -d --max-depth" });
  const [{ text: pattern } = literal(""), ...folders] = options.operands;
  const endings = texts(options.values("-e", "--extension"));
  const excluded = texts(options.values("-E", "--exclude"));
  const types = texts(options.values("-t", "--type"));
  const seesHidden = options.has("-H", "--hidden", "-u", "--unrestricted");
  const fits = options.has("-g", "--glob") ? fitsWildcard : fitsExpression;
  const skips = ({ name }: Entry): boolean =>
    (name.startsWith(".") && !seesHidden) || excluded.some((glob) => fitsWildcard(glob, name));
  const search: Search = {
    minDepth: 1,
    maxDepth: Number(options.values("-d", "--max-depth")[0]?.text ?? Number.POSITIVE_INFINITY),
    selective: !/^\^?\.?\*?$/.test(pattern) || endings.length > 0,
    finds: (entry) =>
      !skips(entry) &&
      // Case counts only if the pattern has a capital.
      fits(pattern, entry.name, pattern === pattern.toLowerCase()) &&
      (endings.length === 0 || endings.some((end) => entry.name.endsWith(`.${end}`))) &&
      (types.length === 0 || types.some((type) => type.startsWith(entry.isFolder ? "d" : "f"))),
    skips,
  };
  return (folders.length > 0 ? folders : [literal(".")]).map((target) => ({ target, search }));
}
