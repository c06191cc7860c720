import { isReadOnlySubcommand, READ_ONLY_PROGRAMS, removalOfStore } from "../../programs/quick.ts";
import type { PlainCall } from "../../shell/plain/calls.ts";
import { isNamed, stemOf } from "../../shell/program-names.ts";
import { isListed } from "../../system/characters.ts";
import { anyFlagHas, harmlessUse, isWatched, type QuickClass } from "./harmless-uses.ts";
import { KNOWN_TO_RECEIPTS } from "./names.generated.ts";

const LOOKING_CMDLETS =
  "get-childitem get-content get-item get-location get-command get-process get-date set-location test-path select-object select-string sort-object measure-object format-table format-list out-string write-output write-host";
/** PowerShell has its own meaning for many short names, such as `del` and `ri`, so there only these are trusted. */
const SAME_IN_POWERSHELL =
  "cd ls dir cat echo pwd rg git gh npm pnpm yarn bun cargo go dotnet docker node python py pip pytest tsc eslint jest vitest";

export function isKnownToReceipts(program: string): boolean {
  return isListed(stemOf(program), KNOWN_TO_RECEIPTS);
}

function unwatchedClass(program: string, args: readonly string[]): QuickClass | undefined {
  if (isNamed(program, READ_ONLY_PROGRAMS) || isReadOnlySubcommand(program, args[0] ?? "")) return "readOnly";
  if (program === "sort" && !anyFlagHas(args, "o")) return "readOnly";
  if (removalOfStore(args)) return undefined;
  const mayBeScript = program.includes(".");
  return mayBeScript || isKnownToReceipts(program) || args[0] === "--version" ? "needsRules" : "mayWrite";
}

/** What a call means to the rules. Undefined if the guard has to read it. */
export function classOf(call: PlainCall, dialect: "bash" | "powershell"): QuickClass | undefined {
  if (dialect === "powershell" && !isListed(call.program, SAME_IN_POWERSHELL)) {
    return isListed(call.program.toLowerCase(), LOOKING_CMDLETS) ? "readOnly" : undefined;
  }
  const program = call.program.slice(call.program.lastIndexOf("/") + 1);
  const args: string[] = [];
  for (const { text } of call.args) args.push(text);
  // xargs adds words that cannot be known.
  if (call.wrappers.includes("xargs") && isWatched(program)) return undefined;
  const own = isWatched(program) ? harmlessUse(program, args) : unwatchedClass(program, args);
  if (!own) return undefined;
  // A program that is called by its path, or a module after `python -m`, may be the project's.
  const runsOwnCode = program !== call.program || call.wrappers.some((wrapper) => wrapper.startsWith("py"));
  if (own === "mayWrite" && args.includes("--help")) return "needsRules";
  const mayAskForTests = own === "mayWrite" && args.some((arg) => arg.includes("test") || arg.startsWith("spec"));
  return runsOwnCode || mayAskForTests ? "needsRules" : own;
}
