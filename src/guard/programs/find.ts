import { type Command, literal, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { fitsExpression, fitsWildcard } from "../../shell/wildcard.ts";
import { readTail } from "../../system/files.ts";
import type { Entry, Program, Search } from "../effect.ts";
import { passesOnDisk } from "./find-on-disk.ts";
import { grepTest } from "./grep.ts";

/** What `find` has done with one entry so far. */
interface Visit {
  readonly entry: Entry;
  /** As `find` prints it. */
  readonly path: string;
  /** Such as `-delete`, `-print` and `-prune`. */
  readonly actions: string[];
  readonly cwd: string | undefined;
}

type Test = (visit: Visit) => boolean;

const ACTION = /^-(delete|print0?|printf|exec|execdir|ok|okdir)$/;
const TAKES_A_VALUE =
  /^-(\w*(name|path|regex|type|time|min|depth)|newer\w*|size|perm|user|group|uid|gid|links|inum|printf)$/;
const DEEPEST_BRACKETS = 32;
/** With any other option or construct, what `-exec grep` finds is not known. */
const PLAIN_GREP_WORD = /^(?:-[qsilvxeEFI]+|--quiet|--|[^-](?!.*\[:|.*\\[<>]).*)$/;
/** `-exec grep` is followed through this many bytes, of which a file counts for at least one block. */
const MOST_SEARCHED_BYTES = 16 * 1024 * 1024;
const BLOCK = 4096;

export const find: Program = {
  names: ["find", "gfind"],
  effects(command) {
    if (!texts(command.args).includes("-delete")) return [];
    return searchesOf(command, /^-delete$/).map((found) => ({ kind: "delete", recursive: false, ...found }));
  },
};

/** What a `find` command prints or applies one of these actions to, for each folder that it starts from. */
export function searchesOf({ args, cwd }: Command, wanted: RegExp = ACTION): { target: Word; search: Search }[] {
  const afterOptions = args.findIndex(({ text }) => !/^-[HLPEx]$/.test(text));
  const words = args.slice(Math.max(0, afterOptions));
  const split = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = split < 0 ? words : words.slice(0, split);
  const terms = texts(split < 0 ? [] : words.slice(split));
  const depth = (flag: string): number | undefined =>
    terms.includes(flag) ? Number(terms[terms.indexOf(flag) + 1]) : undefined;
  const test = readAlternatives([...terms], 0, false);
  const hasAction = terms.some((term) => ACTION.test(term));

  return (starts.length > 0 ? starts : [literal(".")]).map((target) => {
    const actionsOn = (entry: Entry): string[] => {
      const path = entry.relative ? `${target.text.replace(/\/$/, "")}/${entry.relative}` : target.text;
      const actions: string[] = [];
      return test({ entry, path, actions, cwd }) && !hasAction ? [...actions, "-print"] : actions;
    };
    const search: Search = {
      minDepth: depth("-mindepth") ?? 0,
      maxDepth: depth("-maxdepth") ?? Number.POSITIVE_INFINITY,
      selective: terms.some((_, index) => picksByName(terms, index)),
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

function readAlternatives(terms: string[], nesting: number, negated: boolean): Test {
  const alternatives: Test[][] = [[]];
  for (let term = terms.shift(); term !== undefined && term !== ")"; term = terms.shift()) {
    if (term === "-o" || term === "-or") alternatives.push([]);
    else alternatives.at(-1)?.push(readTest(term, terms, nesting, negated));
  }
  return (visit) => alternatives.some((tests) => tests.every((test) => test(visit)));
}

/** A test that cannot be answered is taken to select the entry, so under a negation it fails. */
function readTest(term: string, terms: string[], nesting: number, negated: boolean): Test {
  if (nesting > DEEPEST_BRACKETS) return () => true;
  if (term === "(") return readAlternatives(terms, nesting + 1, negated);
  if (term === "!" || term === "-not") {
    const test = readTest(terms.shift() ?? "", terms, nesting + 1, !negated);
    return (visit) => !test(visit);
  }
  if (/^-(exec|ok)/.test(term)) {
    const end = terms.findIndex((word) => word === ";" || word === "+");
    const grep = readGrep(terms.splice(0, end + 1).slice(0, -1));
    if (grep) return grep;
  }
  const value = term !== "-depth" && TAKES_A_VALUE.test(term) ? (terms.shift() ?? "") : "";
  if (term !== "-prune" && !ACTION.test(term)) return (visit) => passes(term, value, visit) ?? !negated;
  return ({ actions }) => {
    actions.push(term);
    return true;
  };
}

/** `-exec grep` is a test of a file's text. With -l it also prints the file's name. */
function readGrep([program = "", ...words]: readonly string[]): Test | undefined {
  const isPlain = /^e?grep$/.test(program) && words.every((word) => PLAIN_GREP_WORD.test(word));
  const selects = isPlain && grepTest(program, words.map(literal));
  if (!selects) return undefined;
  const lists = words.some((word) => /^-\w*l/.test(word));
  let bytesLeft = MOST_SEARCHED_BYTES;
  return ({ entry, actions }) => {
    if (entry.isFolder) return false;
    const text = bytesLeft > 0 ? (readTail(entry.absolute, bytesLeft) ?? "") : "";
    bytesLeft -= Math.max(text.length, BLOCK);
    const isFound = bytesLeft <= 0 || (text !== "" && text.replace(/\n$/, "").split("\n").some(selects));
    if (isFound && lists) actions.push("-print");
    return isFound;
  };
}

function passes(term: string, value: string, { entry, path, cwd }: Visit): boolean | undefined {
  if (term === "-a" || term === "-and") return true;
  const ignoreCase = term.startsWith("-i");
  if (/^-i?name$/.test(term)) return fitsWildcard(value, entry.name, ignoreCase);
  if (/^-i?(path|wholename)$/.test(term)) return fitsWildcard(value, path, ignoreCase);
  if (/^-i?regex$/.test(term)) return fitsExpression(`^(?:${value.replace(/\\([(|)])/g, "$1")})$`, path, ignoreCase);
  if (/^-x?type$/.test(term)) return value.includes(entry.isFolder ? "d" : "f");
  return value.includes(UNKNOWN) ? undefined : passesOnDisk(term, value, entry.absolute, cwd);
}
