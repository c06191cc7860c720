import { changesBetween, type FileTexts, textsOf } from "./changes.ts";
import { isCode, mayHoldLogic } from "./code.ts";

/** A longer file is generated, and any change to it counts. */
const LONGEST_SOURCE = 500_000;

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
  if (Math.max(before.length, after.length) > LONGEST_SOURCE) return mayHoldLogic(path);
  return logicIn(path, before) !== logicIn(path, after);
}

/** The files whose logic differs between two snapshots. Undefined when that cannot be told. */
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
  return (
    changes &&
    textsOf(root, changes)
      ?.filter(changesLogic)
      .map(({ path }) => path)
  );
}
