import { type Command, texts, UNKNOWN } from "../../shell/command.ts";
import { expressionTest } from "../../shell/expression.ts";
import { parentPath } from "../../shell/paths.ts";
import { folderEntries, isFolder, linkStatOf } from "../../system/files.ts";
import type { Entry } from "../effect.ts";
import { ANY, all, either, folders, named, not, type Test } from "./entry-tests.ts";

const MOST_WORDS = 500;
/** A comparison that cannot be followed may let any entry through, whether or not it is negated. */
const UNANSWERED: Test = { ...ANY, selective: true };

/** The lines of a program's output that a filtering cmdlet may let through. Undefined for any other command. */
export function linesPassing(lines: readonly string[], { program, args }: Command): string[] | undefined {
  if (program !== "where-object" && program !== "select-string") return undefined;
  const words = texts(args);
  const operator = words.some((word) => /^-n/i.test(word)) ? "-notmatch" : "-match";
  const pattern = words.find((word) => !word.startsWith("-")) ?? UNKNOWN;
  const test = whereTest(program === "select-string" ? ["_", operator, pattern] : words, "name");
  return lines.filter((line) => test.passes({ name: line.trim(), relative: line, absolute: line, isFolder: false }));
}

/** The test that Where-Object's words spell. If the items are only texts, `asText` names the property that they hold. */
export function whereTest(words: readonly string[], asText?: "name" | "fullname"): Test {
  if (words.length > MOST_WORDS) return UNANSWERED;
  const followed = words
    .filter((word) => !/^-(?:property|value)$/i.test(word))
    .map((word) => (asText && /^length$/i.test(word) ? UNKNOWN : word));
  // As a text, a file is its name in Windows PowerShell, and its whole path in pwsh.
  const spellings = asText ? [asText] : ["name", "fullname"];
  return either(
    spellings.map((spelling) =>
      takeLogic(
        followed.map((word) => (word === "_" ? spelling : word)),
        false,
      ),
    ),
  );
}

/** `-and` and `-or` bind equally, from the left. A negation is handed down to the comparisons. */
function takeLogic(words: string[], negated: boolean): Test {
  let test = takeOperand(words, negated);
  for (let operator = words.shift(); operator && operator !== ")"; operator = words.shift()) {
    const next = takeOperand(words, negated);
    test = (operator === "-and") !== negated ? all([test, next]) : either([test, next]);
  }
  return test;
}

function takeOperand(words: string[], negated: boolean): Test {
  if (words[0] === "(" || words[0] === "-not") {
    return words.shift() === "(" ? takeLogic(words, negated) : takeOperand(words, !negated);
  }
  const end = words.findIndex((word) => /^(?:-and|-or|\))$/.test(word));
  const comparison = words.splice(0, end < 0 ? words.length : end);
  return (!comparison.join().includes(UNKNOWN) && comparisonTest(comparison, negated)) || UNANSWERED;
}

const TEXTS: ReadonlyMap<string, (entry: Entry) => string> = new Map([
  ["name", ({ name }: Entry): string => name],
  ["basename", ({ name, isFolder }: Entry): string => (isFolder ? name : name.replace(/\.[^.]*$/, ""))],
  ["extension", ({ name }: Entry): string => /\.[^.]*$/.exec(name)?.[0] ?? ""],
  ["fullname", ({ absolute }: Entry): string => absolute],
  ["linktype", ({ absolute }: Entry): string => (linkStatOf(absolute)?.isSymbolicLink() ? "SymbolicLink" : "")],
  ["parent.name", ({ absolute }: Entry): string => absolute.split("/").at(-2) ?? ""],
  ["directoryname", ({ absolute }: Entry): string => parentPath(absolute)],
]);

const AMOUNTS: ReadonlyMap<string, (path: string) => number | undefined> = new Map([
  // A folder has no size, and PowerShell gives any single object the length 1.
  ["length", (path: string): number | undefined => (isFolder(path) ? 1 : linkStatOf(path)?.size)],
  ["lastwritetime", (path: string): number | undefined => linkStatOf(path)?.mtimeMs],
  ["lastaccesstime", (path: string): number | undefined => linkStatOf(path)?.atimeMs],
  ["creationtime", (path: string): number | undefined => linkStatOf(path)?.birthtimeMs],
  ["getfilesysteminfos", (path: string): number | undefined => (isFolder(path) ? folderEntries(path).length : 1)],
  ["getfiles", (path: string): number => folderEntries(path).filter((name) => !isFolder(`${path}/${name}`)).length],
  [
    "getdirectories",
    (path: string): number => folderEntries(path).filter((name) => isFolder(`${path}/${name}`)).length,
  ],
]);

/** The signs of the difference with which a comparison holds. */
const SIGNS: ReadonlyMap<string, readonly number[]> = new Map([
  ["-lt", [-1]],
  ["-le", [-1, 0]],
  ["-eq", [0]],
  ["-ne", [-1, 1]],
  ["-ge", [0, 1]],
  ["-gt", [1]],
]);

function comparisonTest(words: readonly string[], negated: boolean): Test | undefined {
  const [property = "", operator, value = ""] = words.map((word) => word.toLowerCase());
  if (property === "psiscontainer") {
    const holdsForFolders = /^(?:false|0)$/.test(value) === (operator === "-ne");
    return folders(holdsForFolders !== negated);
  }
  const measure = AMOUNTS.get(property.replace(/utc$/, ""));
  // A bare number is true unless it is zero, and a bare text unless it is empty.
  if (measure) return amountTest(measure, operator ?? "-ne", operator ? amountIn(words[2] ?? "") : 0, negated);
  const part = TEXTS.get(property);
  if (part && !operator) return comparisonTest([property, "-ne", ""], negated);
  const [, letter, opposite, comparison] = /^-([ci]?)(not|n(?=e))?(eq?|like|in|match)$/.exec(operator ?? "") ?? [];
  if (!part || !comparison) return undefined;
  const wanted = negated === Boolean(opposite);
  if (comparison === "match") return matchTest(part, words[2] ?? "", letter !== "c", wanted);
  const test = named(
    words.slice(2).flatMap((each) => each.split(",")),
    part,
    letter !== "c",
  );
  return wanted ? test : not(test);
}

/** A date, or a number such as `10MB`. */
function amountIn(text: string): number {
  if (/^\d{4}-/.test(text)) return Date.parse(text);
  const [, digits, unit = ""] = /^(\d+)([kmg]b)?$/.exec(text.toLowerCase()) ?? [];
  return Number(digits) * 1024 ** ["", "kb", "mb", "gb"].indexOf(unit);
}

function amountTest(
  measure: (path: string) => number | undefined,
  operator: string,
  bound: number,
  negated: boolean,
): Test | undefined {
  const signs = SIGNS.get(operator);
  if (!signs || Number.isNaN(bound)) return undefined;
  return {
    selective: true,
    passes: ({ absolute }) => {
      const amount = measure(absolute);
      return amount === undefined || signs.includes(Math.sign(amount - bound)) !== negated;
    },
  };
}

/** Entries have forward slashes, where a pattern for Windows has backslashes. */
function matchTest(part: (entry: Entry) => string, pattern: string, ignoreCase: boolean, wanted: boolean): Test {
  const fits = expressionTest(pattern.replaceAll("\\\\", "\\/"), ignoreCase);
  return { selective: wanted, passes: (entry) => fits(part(entry)) !== !wanted };
}
