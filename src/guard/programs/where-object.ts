import { type Command, texts, UNKNOWN } from "../../shell/command.ts";
import { linkStatOf } from "../../system/files.ts";
import type { Entry } from "../effect.ts";
import { ANY, all, either, folders, named, not, type Test } from "./entry-tests.ts";

const MOST_WORDS = 500;

/** The lines of a program's output that a filtering cmdlet lets through. Undefined if that cannot be followed. */
export function linesPassing(lines: readonly string[], { program, args }: Command): string[] | undefined {
  const words = texts(args);
  const operator = words.some((word) => /^-n/i.test(word)) ? "-notmatch" : "-match";
  const pattern = words.find((word) => !word.startsWith("-")) ?? UNKNOWN;
  const comparison = program === "select-string" ? ["_", operator, pattern] : words;
  const test = /^(?:where-object|select-string)$/.test(program) ? whereTest(comparison) : undefined;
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
  return comparisonTest(words.splice(0, end < 0 ? words.length : end), negated);
}

const PROPERTIES: ReadonlyMap<string, (entry: Entry) => string> = new Map([
  ["_", ({ name }: Entry): string => name],
  ["name", ({ name }: Entry): string => name],
  ["fullname", ({ absolute }: Entry): string => absolute],
  ["extension", ({ name }: Entry): string => /\.[^.]*$/.exec(name)?.[0] ?? ""],
]);

function comparisonTest(words: readonly string[], negated: boolean): Test | undefined {
  const [property = "", operator = "", ...values] = words.map((word) => word.toLowerCase());
  if (property === "psiscontainer") {
    const holdsForFolders = (values[0] === "false") === (operator === "-ne");
    return folders(holdsForFolders !== negated);
  }
  if (/time(?:utc)?$/.test(property)) return ageTest(operator, values[0] ?? "", negated);
  const part = PROPERTIES.get(property);
  const [, opposite, comparison] = /^-[ci]?(not|n(?=e))?(eq?|like|in|match)$/.exec(operator) ?? [];
  if (!part || !comparison || values.some((value) => value.includes(UNKNOWN))) return undefined;
  const patterns = comparison === "match" ? wildcardsFor(values[0] ?? "") : values.flatMap((value) => value.split(","));
  if (!patterns) return undefined;
  return negated === Boolean(opposite) ? named(patterns, part) : not(named(patterns, part));
}

/** Every time of a file is taken to be that of its last change. With a date that is not known, every entry passes. */
function ageTest(operator: string, value: string, negated: boolean): Test {
  const date = /^\d{4}-/.test(value) ? Date.parse(value.toUpperCase()) : Number.NaN;
  if (Number.isNaN(date) || !/^-[lg][te]$/.test(operator)) return { ...ANY, selective: true };
  const wantsOlder = operator.startsWith("-l") !== negated;
  return { selective: true, passes: ({ absolute }) => (linkStatOf(absolute)?.mtimeMs ?? 0) < date === wantsOlder };
}

/** Follows plain patterns such as `\.(log|tmp)$`. Running the text's own regular expression could take for ever. */
function wildcardsFor(pattern: string): string[] | undefined {
  const [, before = "", choices = pattern, after = ""] = /^([^()|]*)\(([^()]*)\)([^()|]*)$/.exec(pattern) ?? [];
  const plain = choices.split("|").map((choice) => before + choice + after);
  if (!plain.every((choice) => /^\^?(?:[\w -]|\\[.*\\])+\$?$/.test(choice))) return undefined;
  return plain.map((choice) => `*${choice}*`.replace(/^\*\^|\$\*$/g, "").replace(/\\(.)/g, "[$1]"));
}
