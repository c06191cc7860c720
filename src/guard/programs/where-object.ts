import { type Command, texts, UNKNOWN } from "../../shell/command.ts";
import { linkStatOf } from "../../system/files.ts";
import type { Entry } from "../effect.ts";
import { ANY, all, either, folders, named, not, type Test } from "./entry-tests.ts";

const MOST_WORDS = 500;
const UNANSWERED: Test = { ...ANY, selective: true };

/** The lines of a program's output that a filtering cmdlet lets through. Undefined if that cannot be followed. */
export function linesPassing(lines: readonly string[], { program, args }: Command): string[] | undefined {
  const words = texts(args);
  const operator = words.some((word) => /^-n/i.test(word)) ? "-notmatch" : "-match";
  const pattern = words.find((word) => !word.startsWith("-")) ?? UNKNOWN;
  const comparison = program === "select-string" ? ["_", operator, pattern] : words;
  // A line is tested as a file of that name, but its length is not the file's.
  const isFollowed = /^(?:where-object|select-string)$/.test(program) && !words.some((word) => /^length$/i.test(word));
  const test = isFollowed ? whereTest(comparison) : undefined;
  return (
    test && lines.filter((line) => test.passes({ name: line.trim(), relative: line, absolute: line, isFolder: false }))
  );
}

/** The test that Where-Object's words spell. Undefined if any part of it cannot be followed. */
export function whereTest(words: readonly string[]): Test | undefined {
  return words.length > MOST_WORDS ? undefined : takeLogic([...words], false);
}

/** `-and` and `-or` bind equally, from the left. A negation is handed down to the comparisons. */
function takeLogic(words: string[], negated: boolean): Test | undefined {
  let test = takeOperand(words, negated);
  for (let operator = words.shift(); test && operator && operator !== ")"; operator = words.shift()) {
    const next = takeOperand(words, negated);
    test = next && ((operator === "-and") !== negated ? all([test, next]) : either([test, next]));
  }
  return test;
}

function takeOperand(words: string[], negated: boolean): Test | undefined {
  if (words[0] === "(" || words[0] === "-not") {
    return words.shift() === "(" ? takeLogic(words, negated) : takeOperand(words, !negated);
  }
  const end = words.findIndex((word) => /^(?:-and|-or|\))$/.test(word));
  const comparison = words.splice(0, end < 0 ? words.length : end);
  // A test that spares some entries leaves the rest to be deleted, even if it cannot be told which they are.
  // A bare call is left out: `-not (Get-ChildItem $_)` is how scripts pick empty folders.
  const spares = comparison.join() !== UNKNOWN && negated !== /^-[ci]?n/i.test(comparison[1] ?? "");
  return comparisonTest(comparison, negated) ?? (spares ? UNANSWERED : undefined);
}

const PROPERTIES: ReadonlyMap<string, (entry: Entry) => string> = new Map([
  ["_", ({ name }: Entry): string => name],
  ["name", ({ name }: Entry): string => name],
  ["fullname", ({ absolute }: Entry): string => absolute],
  ["extension", ({ name }: Entry): string => /\.[^.]*$/.exec(name)?.[0] ?? ""],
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
  const [property = "", operator = ""] = words.map((word) => word.toLowerCase());
  const values = words.slice(2);
  if (property === "psiscontainer") {
    const holdsForFolders = /^false$/i.test(values[0] ?? "") === (operator === "-ne");
    return folders(holdsForFolders !== negated);
  }
  if (/time(?:utc)?$/.test(property)) return ageTest(property, operator, values[0] ?? "", negated);
  if (property === "length") return sizeTest(operator, values[0] ?? "", negated);
  const part = PROPERTIES.get(property);
  const [, opposite, comparison] = /^-[ci]?(not|n(?=e))?(eq?|like|in|match)$/.exec(operator) ?? [];
  if (!part || !comparison || values.some((value) => value.includes(UNKNOWN))) return undefined;
  const patterns = comparison === "match" ? wildcardsFor(values[0] ?? "") : values.flatMap((value) => value.split(","));
  if (!patterns) return undefined;
  const test = named(patterns, part, !operator.startsWith("-c"));
  return negated === Boolean(opposite) ? test : not(test);
}

/** With a date that is not known, every entry passes. */
function ageTest(property: string, operator: string, value: string, negated: boolean): Test {
  const field = property.startsWith("creation")
    ? "birthtimeMs"
    : property.startsWith("lastaccess")
      ? "atimeMs"
      : "mtimeMs";
  return measureTest(field, operator, /^\d{4}-/.test(value) ? Date.parse(value) : Number.NaN, negated) ?? UNANSWERED;
}

function sizeTest(operator: string, value: string, negated: boolean): Test | undefined {
  const [, digits, unit = ""] = /^(\d+)([kmg]b)?$/.exec(value.toLowerCase()) ?? [];
  return measureTest("size", operator, Number(digits) * 1024 ** ["", "kb", "mb", "gb"].indexOf(unit), negated);
}

function measureTest(
  field: "size" | `${"birth" | "a" | "m"}timeMs`,
  operator: string,
  bound: number,
  negated: boolean,
): Test | undefined {
  const signs = SIGNS.get(operator);
  if (!signs || Number.isNaN(bound)) return undefined;
  return {
    selective: true,
    passes: ({ absolute }) => {
      const stats = linkStatOf(absolute);
      // A folder has no size, and PowerShell gives any single object the length 1.
      const measure = field === "size" && stats?.isDirectory() ? 1 : stats?.[field];
      return measure === undefined || signs.includes(Math.sign(measure - bound)) !== negated;
    },
  };
}

/** Follows plain patterns such as `\.(log|tmp)$`. Running the text's own regular expression could take for ever. */
function wildcardsFor(pattern: string): string[] | undefined {
  const [, before = "", choices = pattern, after = ""] = /^([^()|]*)\(([^()]*)\)([^()|]*)$/.exec(pattern) ?? [];
  const plain = choices.split("|").map((choice) => before + choice + after);
  if (!plain.every((choice) => /^\^?(?:[\w -]|\\[.*\\])+\$?$/.test(choice))) return undefined;
  return plain.map((choice) => `*${choice}*`.replace(/^\*\^|\$\*$/g, "").replace(/\\(.)/g, "[$1]"));
}
