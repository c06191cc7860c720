import type { ShellResult } from "../clients/action.ts";
import type { Command } from "../shell/command.ts";
import { quickDigest } from "../system/digest.ts";
import { anyOf, linesOf } from "./output.ts";
import type { Receipt } from "./receipts/receipt.ts";
import { NO_SUCH_FOLDER, NOT_STARTED } from "./summaries.ts";

/** Times, addresses and temporary names differ between two runs of the same failure. */
const INCIDENTAL =
  /\b\d+(?:[.,]\d+)? ?(?:[mµn]?s|sec\w*|min\w*)\b|\b\d+:\d\d:\d\d[\d.,]*|0x[\da-f]+|\b[\da-f-]{12,64}\b|\b\d+\.\d{3,}|\/tmp\/\S+|\b(?:pid|seed)\W{1,3}\d+|\(\d{3,}\)/gi;

/** What the loop alarm needs to know of a failed line. `checks` are those in it that failed. */
export function describeFailure(
  commands: readonly Command[],
  result: ShellResult,
  checks: readonly Receipt[],
): { failure: string; neverStarted: boolean | undefined } | undefined {
  // A line that sleeps and then asks is waiting for something, such as a server or CI.
  if (checks.length === 0 && commands.some(({ program }) => /^(?:start-)?sleep$/.test(program))) return undefined;
  const lines = linesOf(result.output());
  const neverStarted =
    checks.length > 0
      ? checks.every(({ cause, via }) => cause === "start" && via !== "request")
      : lines.some(anyOf([NO_SUCH_FOLDER, ...NOT_STARTED]));
  const lasting = lines.map((line) => line.replace(INCIDENTAL, "")).join("\n");
  return { failure: quickDigest(`${result.exitCode}${lasting}`), neverStarted: neverStarted || undefined };
}
