import type { Stats } from "node:fs";
import { changesUpTo, onlyBuilds } from "../shell/changes.ts";
import { type Command, literal, texts, UNKNOWN } from "../shell/command.ts";
import { type Answer, anyOf } from "../shell/expression.ts";
import { resolvePath } from "../shell/paths.ts";
import { DAY, MINUTE } from "../system/clock.ts";
import { folderEntries, linkStatOf, readTail } from "../system/files.ts";
import type { Entry } from "./effect.ts";
import { grepTest } from "./grep.ts";

const SIZE_UNITS: Readonly<Record<string, number>> = { c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };
/** With any other option, what `-exec grep` finds is not known. */
const PLAIN_GREP_WORD = /^(-[qsilvxeEFI]+$|--quiet$|--$|[^-])/;
/** To grep, `\d` is a letter, `[]` opens a set, and each line is a pattern of its own. */
const UNLIKE_JAVASCRIPT = /\\d|\[\^?\]|\n/i;
/** `-exec grep` is followed through this many bytes, of which a file counts for at least one block. */
const MOST_SEARCHED_BYTES = 16 * 1024 * 1024;
const BLOCK = 4096;

/** A test of `find` about size, age, owner or mode. It has no answer for a file that an earlier command changes. */
export function diskTest(term: string, value: string, find: Command): (path: string) => Answer {
  const test = value.includes(UNKNOWN) ? undefined : statsTest(term, value, find);
  // A file that has become empty holds nothing to lose.
  const asksForEmpty = term === "-empty" || (term === "-size" && /^0\w?$/.test(value));
  // No program is taken to make a file older, so one that is too young for `-mtime +30` stays so.
  const asksForOld = /^-.(time|min)$/.test(term) && value.startsWith("+");
  const changeTo = changesUpTo(find.previous, (command) => asksForOld || onlyBuilds(command));
  return (path) => {
    const isStale = !asksForEmpty && changeTo(path) !== undefined;
    const stats = test && !isStale && linkStatOf(path);
    return stats ? test(stats, path) : undefined;
  };
}

/** For the words of `-exec grep … {}`. Undefined for any other program. */
export function textTest(
  [program = "", ...words]: readonly string[],
  find: Command,
): ((entry: Entry) => Answer) | undefined {
  const isPlain =
    /^e?grep$/.test(program) && words.at(-1) === "{}" && words.every((word) => PLAIN_GREP_WORD.test(word));
  const hasPattern = words.slice(0, -1).some((word) => !word.startsWith("-"));
  const selects =
    isPlain &&
    hasPattern &&
    !words.some((word) => UNLIKE_JAVASCRIPT.test(word)) &&
    grepTest(program, words.map(literal));
  if (!selects) return undefined;
  const changeTo = changesUpTo(find.previous, onlyBuilds);
  let bytesLeft = MOST_SEARCHED_BYTES;
  return ({ isFolder, absolute }) => {
    if (isFolder) return false;
    if (bytesLeft <= 0 || changeTo(absolute)) return undefined;
    const text = readTail(absolute, bytesLeft) ?? "";
    bytesLeft -= Math.max(text.length, BLOCK);
    if (bytesLeft <= 0) return undefined;
    return text !== "" && anyOf(text.replace(/\n$/, "").split("\n").map(selects));
  };
}

function statsTest(term: string, value: string, find: Command): ((stats: Stats, path: string) => Answer) | undefined {
  switch (term) {
    case "-empty":
      return (stats, path) => (stats.isDirectory() ? folderEntries(path).length === 0 : stats.size === 0);
    case "-size":
      if (!/^[-+]?\d+[bckMG]?$/.test(value)) return undefined;
      return ({ size }) => isAmount(Math.ceil(size / (SIZE_UNITS[value.slice(-1)] ?? 512)), value);
    case "-newer":
      return newerThan(timeOfStamp(value, find));
    case "-newermt":
      // With a time of day, JavaScript also takes a date to be local.
      return /^\d{4}-\d\d-\d\d([ T][\d:]+)?$/.test(value)
        ? newerThan(Date.parse(value.length > 10 ? value : `${value}T00:00`))
        : undefined;
    case "-user":
    case "-uid":
      if (process.platform === "win32" || !/^(root|\d+)$/.test(value)) return undefined;
      return ({ uid }) => uid === (value === "root" ? 0 : Number(value));
    case "-perm":
      return ({ mode }) => hasMode(mode & 0o7777, value);
    default:
      return texts(find.args).includes("-daystart") ? undefined : ageTest(term, value);
  }
}

function newerThan(time: number): ((stats: Stats) => boolean) | undefined {
  return Number.isNaN(time) ? undefined : ({ mtimeMs }) => mtimeMs > time;
}

/** A stamp that is missing is about to be made. One that is given a date, as by `touch -d`, has no known time. */
function timeOfStamp(name: string, { cwd, previous }: Command): number {
  const path = resolvePath(cwd, name);
  if (path === undefined) return Number.NaN;
  const change = changesUpTo(previous, onlyBuilds)(path);
  if (!change) return linkStatOf(path)?.mtimeMs ?? Date.now();
  return change.program === "touch" && change.args.length === 1 ? Date.now() : Number.NaN;
}

function ageTest(term: string, value: string): ((stats: Stats) => boolean) | undefined {
  const [, letter, unit] = /^-([acm])(time|min)$/.exec(term) ?? [];
  if (!unit || !/^[-+]?\d+$/.test(value)) return undefined;
  const field = letter === "a" ? "atimeMs" : letter === "c" ? "ctimeMs" : "mtimeMs";
  // `find` counts whole days, but a minute that has begun already counts, unless it is asked for fewer.
  const round = unit === "min" && !value.startsWith("-") ? Math.ceil : Math.floor;
  return (stats) => isAmount(round(Math.max(1, Date.now() - stats[field]) / (unit === "min" ? MINUTE : DAY)), value);
}

/** `+7` is more than 7, and `-7` is less. */
function isAmount(measured: number, value: string): boolean {
  const wanted = Math.abs(Number.parseInt(value, 10));
  return value.startsWith("+") ? measured > wanted : value.startsWith("-") ? measured < wanted : measured === wanted;
}

/** `-111` and `-a+x` want all of the bits, `/111` and `+111` any, and `644` exactly these. */
function hasMode(mode: number, value: string): boolean | undefined {
  const [, sign, octal, who, rights = ""] = /^([-/+]?)(?:([0-7]+)|([ugoa]*)[+=]([rwx]+))$/.exec(value) ?? [];
  if (sign === undefined || process.platform === "win32") return undefined;
  const digit = [..."xwr"].reduce((sum, right, bit) => sum + (rights.includes(right) ? 2 ** bit : 0), 0);
  const spelled = [..."ugo"].map((each) => (!who || who.includes("a") || who.includes(each) ? digit : 0)).join("");
  const bits = Number.parseInt(octal ?? spelled, 8);
  return sign === "" ? mode === bits : sign === "-" ? (mode & bits) === bits : bits === 0 || (mode & bits) !== 0;
}
