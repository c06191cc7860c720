import type { Stats } from "node:fs";
import { type Command, literal, texts, type Word } from "../shell/command.ts";
import { type Answer, expressionTest, opposite } from "../shell/expression.ts";
import { resolvePath } from "../shell/paths.ts";
import { fitsWildcard } from "../shell/wildcard.ts";
import { DAY, MINUTE } from "../system/clock.ts";
import { folderEntries, linkStatOf, statOf } from "../system/files.ts";
import type { Entry, Search } from "./effect.ts";
import type { Program } from "./program.ts";

/** What `find` has done with one entry so far. */
interface Visit {
  readonly entry: Entry;
  /** As `find` prints it. */
  readonly path: string;
  /** Such as `-delete`, `-print` and `-prune`. */
  readonly actions: string[];
}

/** `isSure` is false behind a test that has no answer, where `find` may or may not get to this one. */
type Test = (visit: Visit, isSure: boolean) => Answer;

const ACTION = /^-(delete|print0?|printf|exec|execdir|ok|okdir)$/;
const TAKES_A_VALUE =
  /^-(\w*(name|path|regex|type|time|min|depth)|newer\w*|size|perm|user|group|uid|gid|links|inum|printf)$/;
const ALWAYS_TRUE = /^-(a|and|true|(max|min)?depth|xdev|mount|regextype|noleaf|daystart)$/;
const TESTS_A_FILE = /^([ef]?grep|rg|test|\[|cmp|diff)$/;
const DEEPEST_BRACKETS = 32;
const SIZE_UNITS: Readonly<Record<string, number>> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
const MODE_BITS: Readonly<Record<string, number>> = {
  u: 0o700,
  g: 0o70,
  o: 0o7,
  a: 0o777,
  r: 0o444,
  w: 0o222,
  x: 0o111,
};

export const find: Program = {
  names: "find gfind",
  effects(command) {
    if (!texts(command.args).includes("-delete")) return [];
    return searchesOf(command, /^-delete$/).map((found) => ({ kind: "delete", recursive: false, ...found }));
  },
  writes: ({ args }) => (args.some(({ text }) => text.startsWith("-fprint")) ? undefined : []),
};

/** What a `find` command prints or applies one of these actions to, for each folder that it starts from. */
export function searchesOf(command: Command, wanted: RegExp = ACTION): { target: Word; search: Search }[] {
  const { args } = command;
  const afterOptions = args.findIndex(({ text }) => !/^-[HLPEx]$/.test(text));
  const words = args.slice(Math.max(0, afterOptions));
  const split = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = split < 0 ? words : words.slice(0, split);
  const terms = texts(split < 0 ? [] : words.slice(split));
  const depth = (flag: string): number | undefined =>
    terms.includes(flag) ? Number(terms[terms.indexOf(flag) + 1]) : undefined;
  const test = readAlternatives([...terms], 0, command.cwd);
  const hasAction = terms.some((term) => ACTION.test(term));

  return (starts.length > 0 ? starts : [literal(".")]).map((target) => {
    const actionsOn = (entry: Entry): string[] => {
      const path = entry.relative ? `${target.text.replace(/\/$/, "")}/${entry.relative}` : target.text;
      const actions: string[] = [];
      return test({ entry, path, actions }, true) !== false && !hasAction ? [...actions, "-print"] : actions;
    };
    const search: Search = {
      minDepth: depth("-mindepth") ?? 0,
      maxDepth: depth("-maxdepth") ?? Number.POSITIVE_INFINITY,
      selective: terms.some((_, index) => picksByName(terms, index)),
      isInDoubt: terms.some((term, index) => term.startsWith("-exec") && TESTS_A_FILE.test(terms[index + 1] ?? "")),
      finds: (entry) => actionsOn(entry).some((action) => wanted.test(action)),
      skips: (entry) => actionsOn(entry).includes("-prune"),
    };
    return { target, search };
  });
}

function picksByName(terms: readonly string[], index: number): boolean {
  const [before, term = "", value = ""] = [terms[index - 1], terms[index], terms[index + 1]];
  if (before === "!" || before === "-not") return false;
  if (/^-x?type$/.test(term)) return value !== "f" && value !== "d";
  return term === "-empty" || (/^-i?(name|path|wholename|regex)$/.test(term) && !/^\.?\*(\.\*)?$/.test(value));
}

function readAlternatives(terms: string[], nesting: number, cwd: string | undefined): Test {
  const alternatives: Test[][] = [[]];
  for (let term = terms.shift(); term !== undefined && term !== ")"; term = terms.shift()) {
    if (term === "-o" || term === "-or") alternatives.push([]);
    else alternatives.at(-1)?.push(readTest(term, terms, nesting, cwd));
  }
  return inTurn(
    alternatives.map((tests) => inTurn(tests, false)),
    true,
  );
}

/** Tries tests until one gives the answer that settles the whole: true for `-o`, false for `-a`. */
function inTurn(tests: readonly Test[], settling: boolean): Test {
  return (visit, isSure) => {
    let isOpen = false;
    for (const test of tests) {
      const answer = test(visit, isSure && !isOpen);
      if (answer === settling) return settling;
      isOpen ||= answer === undefined;
    }
    return isOpen ? undefined : !settling;
  };
}

function readTest(term: string, terms: string[], nesting: number, cwd: string | undefined): Test {
  if (nesting > DEEPEST_BRACKETS) return () => undefined;
  if (term === "(") return readAlternatives(terms, nesting + 1, cwd);
  if (term === "!" || term === "-not") {
    const test = readTest(terms.shift() ?? "", terms, nesting + 1, cwd);
    return (visit, isSure) => opposite(test(visit, isSure));
  }
  if (/^-(exec|ok)(dir)?$/.test(term)) return readExec(term, terms);
  const value = term !== "-depth" && TAKES_A_VALUE.test(term) ? (terms.shift() ?? "") : "";
  if (term !== "-prune" && !ACTION.test(term)) return condition(term, value, cwd);
  return ({ actions }, isSure) => {
    // In doubt, a file is deleted and a folder is entered.
    if (isSure || term !== "-prune") actions.push(term);
    return true;
  };
}

function readExec(term: string, terms: string[]): Test {
  const words = terms.splice(0, terms.findIndex((word) => word === ";" || word === "+") + 1);
  return ({ actions }) => {
    actions.push(term);
    // With `+` the program runs later, so its status decides nothing.
    return words.at(-1) === "+" || undefined;
  };
}

function condition(term: string, value: string, cwd: string | undefined): Test {
  if (ALWAYS_TRUE.test(term)) return () => true;
  const ignoreCase = term.startsWith("-i");
  if (/^-i?name$/.test(term)) return ({ entry }) => fitsWildcard(value, entry.name, ignoreCase);
  if (/^-i?(path|wholename)$/.test(term)) return ({ path }) => fitsWildcard(value, path, ignoreCase);
  if (/^-x?type$/.test(term)) return ({ entry }) => value.includes(entry.isFolder ? "d" : "f");
  if (/^-i?regex$/.test(term)) {
    // What `\+` and `\?` mean depends on -regextype.
    if (/\\[+?]/.test(value)) return () => undefined;
    const fits = expressionTest(`^(?:${value.replace(/\\([(|){}])/g, "$1")})$`, ignoreCase);
    return ({ path }) => fits(path);
  }
  const fits = statsTest(term, value, cwd);
  return ({ entry: { absolute, isFolder } }) => {
    if (term === "-empty" && isFolder) return folderEntries(absolute).length === 0;
    const stats = fits && linkStatOf(absolute);
    return stats && fits(stats);
  };
}

/** Undefined for a test of the disk that has no answer here. */
function statsTest(term: string, value: string, cwd: string | undefined): ((stats: Stats) => boolean) | undefined {
  if (term === "-empty") return ({ size }) => size === 0;
  if (term === "-perm" || term === "-executable") return modeTest(term === "-perm" ? value : "/111");
  if (term === "-newer" || term === "-newermt") {
    const time =
      term === "-newer" ? statOf(resolvePath(cwd, value) ?? "")?.mtimeMs : /^\d{4}-/.test(value) && Date.parse(value);
    return time ? ({ mtimeMs }) => mtimeMs > time : undefined;
  }
  // `+7` is more than 7, and `-7` is less.
  const [, sign, digits, unit = ""] = /^([-+]?)(\d+)([ckMG]?)$/.exec(value) ?? [];
  const fits = (amount: number): boolean => Math.sign(amount - Number(digits)) === (sign ? Number(`${sign}1`) : 0);
  if (digits && term === "-size") return ({ size }) => fits(Math.ceil(size / (SIZE_UNITS[unit] ?? 512)));
  if (!digits || !/^-[acm](time|min)$/.test(term)) return undefined;
  return (stats) => {
    const age = Math.max(1, Date.now() - stats[`${term[1] as "a" | "c" | "m"}timeMs`]);
    return fits(term.endsWith("time") ? Math.floor(age / DAY) : (sign === "-" ? Math.floor : Math.ceil)(age / MINUTE));
  };
}

/** `-111` asks for all of these bits, `/u+x` for any, and `755` for no others. */
function modeTest(value: string): ((stats: Stats) => boolean) | undefined {
  const [, how, octal, who, what = ""] = /^([-/+]?)(?:([0-7]+)|([ugoa]*)[+=]([rwx]+))$/.exec(value) ?? [];
  if (how === undefined) return undefined;
  const sum = (letters: string): number => [...new Set(letters)].reduce((all, each) => all | (MODE_BITS[each] ?? 0), 0);
  const bits = octal ? Number.parseInt(octal, 8) : sum(who || "a") & sum(what);
  return ({ mode }) =>
    how === "" ? (mode & 0o7777) === bits : how === "-" ? (mode & bits) === bits : (mode & bits) > 0;
}
