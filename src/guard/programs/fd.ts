import { literal, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { fitsWildcard } from "../../shell/wildcard.ts";
import type { Program, Search } from "../effect.ts";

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
  const [pattern, ...folders] = options.operands;
  const part = (pattern?.text ?? "").replace(/^\.$|[\\^$]/g, "");
  const endings = texts(options.values("-e", "--extension"));
  const search: Search = {
    minDepth: 1,
    maxDepth: Number.POSITIVE_INFINITY,
    selective: part !== "" || endings.length > 0,
    finds: ({ name }) =>
      fitsWildcard(`*${part}*`, name) && (endings.length === 0 || endings.some((end) => name.endsWith(`.${end}`))),
    skips: ({ name }) => name.startsWith(".") && !options.has("-H", "-u"),
  };
  return (folders.length > 0 ? folders : [literal(".")]).map((target) => ({ target, search }));
}
