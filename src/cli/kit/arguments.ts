// What citty's parser lacks: it lets unknown flags pass, takes a flag as a value, reads `-1` as a flag, keeps only the
// last of a repeated flag, has no numbers, and merges the words after `--` into the positionals.

import { type ArgDef, type ArgsDef, type ParsedArgs, parseArgs } from "citty";
import { UsageError } from "../../system/errors.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";

/** One of citty's definitions, and our additions to it. */
export type Arg = Pick<ArgDef, "type" | "valueHint" | "required"> & {
  readonly description: string;
  readonly alias?: string;
  /** For an enum, or a positional. */
  readonly options?: readonly string[];
  /** A flag may be repeated. The last positional takes all remaining words. */
  readonly multiple?: true;
  /** Reads a string flag as a number, which is never negative. */
  readonly number?: { readonly whole?: true; readonly minimum?: number };
  /** A positional that takes the words after `--`. Without one, they are ordinary positionals. */
  readonly afterDashes?: true;
  /** A positional that is another program's command line: after its first bare word, only our long flags are ours. */
  readonly isCommandLine?: true;
};

export type Args = Readonly<Record<string, Arg>>;

type OneValue<A> = A extends { number: object } ? number : A extends { options: readonly (infer O)[] } ? O : string;

type Value<A> = A extends { type: "boolean" }
  ? boolean
  : A extends { multiple: true } | { afterDashes: true }
    ? OneValue<A>[]
    : A extends { type: "positional"; description: string; required?: true }
      ? OneValue<A>
      : OneValue<A> | undefined;

export type Values<A extends Args> = { readonly [Name in keyof A]: Value<A[Name]> };

/** Put before text that starts with a dash, so that citty takes it for no flag. No real argument can hold it. */
const TEXT_MARK = "\0";

const unmarked = (word: string): string => word.replace(TEXT_MARK, "");
const beforeDashes = (words: readonly string[]): readonly string[] =>
  words.includes("--") ? words.slice(0, words.indexOf("--")) : words;

/** `-`, `-1` and "- a bullet" are text. */
const looksLikeFlag = (word: string): boolean => /^--?[a-zA-Z][\w-]*(=|$)/.test(word);

export const flagsOf = (args: Args): [string, Arg][] =>
  Object.entries(args).filter(([, { type }]) => type !== "positional");
export const positionalsOf = (args: Args): [string, Arg][] =>
  Object.entries(args).filter(([, { type }]) => type === "positional");

function findFlag(word: string, args: Args): [string, Arg] | undefined {
  const [written] = word.split("=");
  return flagsOf(args).find(([name, { alias }]) => written === `--${name}` || (alias && written === `-${alias}`));
}

function commandLineStart(words: readonly string[], args: Args): number {
  if (!positionalsOf(args)[0]?.[1].isCommandLine) return -1;
  const takesValue = (word = ""): boolean => (args[word.slice(2)]?.type ?? "boolean") !== "boolean";
  const first = beforeDashes(words).findIndex((word, at) => !looksLikeFlag(word) && !takesValue(words[at - 1]));
  return /^\S+$/.test(words[first] ?? "") ? first : -1;
}

/** The words as citty is to see them. */
export function markText(words: readonly string[], args: Args): string[] {
  const start = commandLineStart(words, args);
  const end = start < 0 ? beforeDashes(words).length : words.length;
  return words.map((word, at) => {
    const isFlag = start >= 0 && at > start ? word.startsWith("--") && findFlag(word, args) : looksLikeFlag(word);
    if (at >= end || !word.startsWith("-")) return word;
    if (!isFlag) return TEXT_MARK + word;
    // Spelled out, as citty would take the `=` of `-n=3` for part of the value.
    const [name] = findFlag(word, args) ?? [];
    return name ? word.replace(/^[^=]+/, `--${name}`) : word;
  });
}

export function asksForHelp(marked: readonly string[]): boolean {
  return beforeDashes(marked).some((word) => word === "--help" || word === "-h");
}

/** Each flag that is given, with its value joined to it. */
function flagUses(marked: readonly string[], args: Args): { name: string; flag: Arg; word: string }[] {
  return beforeDashes(marked).flatMap((word, at, all) => {
    if (!looksLikeFlag(word)) return [];
    const [name, flag] = findFlag(word, args) ?? [];
    const [written = word, attached] = word.split(/=(.*)/s);
    if (!name || !flag) {
      const known = [...flagsOf(args).map(([each]) => `--${each}`), "--help"];
      throw new UsageError(`Unknown flag ${oneLine(written)}.${didYouMean(written, known)}`);
    }
    if (flag.type === "boolean" && attached !== undefined) throw new UsageError(`--${name} takes no value.`);
    if (flag.type === "boolean") return { name, flag, word };
    const value = attached ?? all[at + 1];
    if (value === undefined || (attached === undefined && looksLikeFlag(value)))
      throw new UsageError(`--${name} needs a value.`);
    return { name, flag, word: `--${name}=${value}` };
  });
}

export function checkFlags(marked: readonly string[], args: Args): void {
  const uses = flagUses(marked, args);
  const names = uses.map(({ name }) => name);
  for (const [at, { name, flag }] of uses.entries()) {
    if (names.includes(`no-${name}`)) throw new UsageError(`--${name} cannot be used with --no-${name}.`);
    if (names.indexOf(name) < at && flag.type !== "boolean" && !flag.multiple)
      throw new UsageError(`--${name} is given twice.`);
  }
}

function flagValue(name: string, { number }: Arg, parsed: unknown): string | number {
  const value = unmarked(String(parsed));
  if (!number) return value;
  const { whole, minimum = 0 } = number;
  if ((whole ? /^\d+$/ : /^\d*\.?\d+$/).test(value) && Number(value) >= minimum) return Number(value);
  throw new UsageError(
    `--${name} must be a ${whole ? "whole " : ""}number, ${minimum} or more, not "${oneLine(value)}".`,
  );
}

function positionalValues(parsed: readonly string[], marked: readonly string[], args: Args): [string, unknown][] {
  const positionals = positionalsOf(args);
  const hasTail = positionals.some(([, { afterDashes }]) => afterDashes);
  const tail = hasTail ? marked.slice(beforeDashes(marked).length + 1) : [];
  const words = parsed.slice(0, parsed.length - tail.length).map(unmarked);
  const values = positionals.map(([name, { afterDashes, multiple, options, required }]): [string, unknown] => {
    if (afterDashes) return [name, tail];
    const [word] = words;
    if (word === undefined && required !== false) throw new UsageError(`${name.toUpperCase()} is missing.`);
    if (word !== undefined && options && !options.includes(word))
      throw new UsageError(`${name.toUpperCase()} must be one of ${options.join(", ")}, not "${oneLine(word)}".`);
    return [name, multiple ? words.splice(0) : words.shift()];
  });
  if (words[0] === undefined) return values;
  const hint = values.length > Number(hasTail) ? " Put text that holds spaces in quotes." : "";
  throw new UsageError(`Unexpected argument "${oneLine(words[0])}".${hint}`);
}

/** Completes what citty has parsed. */
export function readValues<A extends Args>(parsed: ParsedArgs, marked: readonly string[], args: A): Values<A> {
  const uses = flagUses(marked, args);
  const flags = flagsOf(args).map(([name, flag]) => {
    const given = uses.filter((use) => use.name === name);
    if (flag.type === "boolean") return [name, given.length > 0];
    if (!flag.multiple) return [name, given.length > 0 ? flagValue(name, flag, parsed[name]) : undefined];
    return [name, given.map(({ word }) => flagValue(name, flag, parseArgs([word], { [name]: flag } as ArgsDef)[name]))];
  });
  return Object.fromEntries([...flags, ...positionalValues(parsed._, marked, args)]);
}
