import { changesBetween, type FileTexts, textsOf } from "./changes.ts";
import { isCode, mayHoldLogic } from "./code.ts";

/** Any change to a longer file counts. */
const LONGEST_SOURCE = 500_000;
/** How much one comparison reads, which keeps a Stop short however large the turn was. */
const MOST_FILES = 24;
const MOST_CHARACTERS = 200_000;
/** Once logic has been found, more reading only refines a list of names. */
const ENOUGH_CHARACTERS = 20_000;
/** The comment with which a generator signs its output. */
const GENERATED = /^[ \t]*(?:[#*]|\/[/*]|--).*(?:@generated|auto-?generated|generated (?:by|from|code)\b)/im;
const HEADER = 400;

/** A page is markup, but may have a script in it. */
function isWorthReading(path: string): boolean {
  return mayHoldLogic(path) || (/\.html?$/i.test(path) && isCode(path));
}

const known = new Map<string, string>();

/** One Stop sets the same version of a file against that of several receipts. */
function logicIn(path: string, text: string): string {
  // Most hooks that load this file have no source to compare, and should not pay for the tokenizers.
  const { logicOf }: typeof import("../source/logic.ts") = require("../source/logic.ts");
  const key = `${path}\0${text}`;
  const logic = known.get(key) ?? logicOf(path, text);
  known.set(key, logic);
  return logic;
}

/** Whether a change alters what a program does, and not only its settings, looks, wording, comments or layout. */
export function changesLogic({ path, before = "", after = "" }: FileTexts): boolean {
  if (before === after || !isWorthReading(path) || before.includes("\0") || after.includes("\0")) return false;
  if (GENERATED.test((after || before).slice(0, HEADER))) return false;
  if (!/\.\w+$/.test(path) && !(after || before).startsWith("#!")) return false;
  if (Math.max(before.length, after.length) > LONGEST_SOURCE) return mayHoldLogic(path);
  return logicIn(path, before) !== logicIn(path, after);
}

/**
 * The files whose logic differs between two snapshots. Undefined when that cannot be told. Of a large change only a
 * sample is read, and the rest are taken to be like it: a formatter's work if all of it was, else logic.
 */
export function logicChangedBetween(
  root: string,
  from: string,
  to: string,
  among?: readonly string[],
): string[] | undefined {
  const wanted = among && new Set(among);
  const changes = changesBetween(root, from, to)?.filter(
    ({ path }) => (wanted?.has(path) ?? true) && isWorthReading(path),
  );
  const sample = changes && textsOf(root, changes.slice(0, MOST_FILES));
  if (!sample) return undefined;
  const read = new Map<string, boolean>();
  let [characters, anyLogic] = [0, false];
  for (const texts of sample) {
    if (characters > (anyLogic ? ENOUGH_CHARACTERS : MOST_CHARACTERS)) break;
    characters += (texts.before?.length ?? 0) + (texts.after?.length ?? 0);
    const isLogic = changesLogic(texts);
    read.set(texts.path, isLogic);
    anyLogic ||= isLogic;
  }
  return changes.map(({ path }) => path).filter((path) => read.get(path) ?? anyLogic);
}
