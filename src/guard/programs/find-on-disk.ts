import { resolvePath } from "../../shell/paths.ts";
import { DAY, MINUTE } from "../../system/clock.ts";
import { folderEntries, linkStatOf } from "../../system/files.ts";

/** Answers a test of `find` about size, age, owner or mode. Undefined for any other, or a value that is not understood. */
export function passesOnDisk(term: string, value: string, path: string, cwd: string | undefined): boolean | undefined {
  if (!/^-(empty|size|[acm](time|min)|newer(mt)?|user|uid|perm)$/.test(term)) return undefined;
  const stats = linkStatOf(path);
  if (!stats) return false;
  switch (term) {
    case "-empty":
      return stats.isDirectory() ? folderEntries(path).length === 0 : stats.size === 0;
    case "-size":
      return isAmount(
        Math.ceil(stats.size / ({ c: 1, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 }[value.slice(-1)] ?? 512)),
        value,
      );
    case "-newer":
      // A stamp that is missing is about to be made.
      return stats.mtimeMs > (linkStatOf(resolvePath(cwd, value) ?? "")?.mtimeMs ?? Date.now());
    case "-newermt":
      return /^\d{4}-/.test(value) ? stats.mtimeMs > Date.parse(value) : undefined;
    case "-user":
    case "-uid":
      if (process.platform === "win32" || !/^(root|\d+)$/.test(value)) return undefined;
      return stats.uid === (value === "root" ? 0 : Number(value));
    case "-perm":
      return hasMode(stats.mode & 0o7777, value);
    default:
      return isAmount(
        Math.max(0, Math.floor((Date.now() - stats.mtimeMs) / (term.endsWith("min") ? MINUTE : DAY))),
        value,
      );
  }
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
  return sign === "" ? mode === bits : sign === "-" ? (mode & bits) === bits : (mode & bits) !== 0;
}
