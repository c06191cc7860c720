import { endOfRun, holdsAny, isDigit, isLetter, isListed, isWordCharacter } from "../../system/characters.ts";
import { type Dialect, UNKNOWN, type Word } from "../command.ts";
import { Scanner } from "./scanner.ts";

/** What a `Command` says of a program call, as far as plain words can tell it. */
export interface PlainCall {
  readonly program: string;
  readonly args: readonly Word[];
  readonly wrappers: readonly string[];
  readonly pipedFrom?: PlainCall;
  readonly decidesStatus: boolean;
  readonly afterFailure?: boolean;
  readonly inBranch?: boolean;
}

type Call = { -readonly [Key in keyof PlainCall]: PlainCall[Key] };

const LONGEST_PLAIN_TEXT = 4000;
const OPERATORS = ["&&", "||", "|", ";", "\n"];
const DISCARDS = ["2>&1", ">&2", "2>/dev/null", "2> /dev/null", ">/dev/null", "> /dev/null", "&>/dev/null"];
const SETS_VARIABLES = "export source . printf";
const WRAPS_AT_ONCE = "npx bunx nohup xargs";
const WRAPS_AFTER_A_WORD = "uv:run poetry:run bundle:exec pnpm:exec python:-m python3:-m";

/**
 * The calls in a text of plain words, so that the commonest lines need no parser loaded. Undefined at a write to a
 * file, a substitution, a subshell and the like. Keywords and most wrappers are left as they stand, so trust the
 * result only for programs that the full reader takes as they are.
 */
export function plainCalls(text: string, dialect: Exclude<Dialect, "cmd">): PlainCall[] | undefined {
  if (text.length > LONGEST_PLAIN_TEXT) return undefined;
  // In PowerShell, `--%` switches single quotes off, and the `&` of `&>` starts a job.
  if (dialect === "powershell" && (text.includes("--%") || text.includes("&>"))) return undefined;
  const scanner = new Scanner(text, dialect);
  const calls: Call[] = [];
  let before = ";";
  while (true) {
    scanner.skipSpace();
    if (scanner.take("\n")) continue;
    if (scanner.next === "") return before === ";" && calls.length > 0 ? calls : undefined;
    const call = takeCall(scanner);
    if (!call) return undefined;
    link(call, before, calls);
    calls.push(call);
    if (isListed(call.program, SETS_VARIABLES)) scanner.knowsVariables = false;
    const operator = scanner.next === "" ? ";" : OPERATORS.find((each) => scanner.take(each));
    if (!operator) return undefined;
    before = operator === "\n" ? ";" : operator;
  }
}

/** Notes what the operator before a call means for it and for the earlier ones. */
function link(call: Call, operator: string, earlier: readonly Call[]): void {
  const feeder = operator === "|" ? earlier[earlier.length - 1] : undefined;
  if (feeder) feeder.decidesStatus = false;
  if (operator === ";" || operator === "||") for (const each of earlier) each.decidesStatus = false;
  call.afterFailure = operator === "||" || feeder?.afterFailure === true;
  if (!call.wrappers.includes("xargs")) call.pipedFrom = feeder;
}

function takeCall(scanner: Scanner): Call | undefined {
  let program = scanner.takeName();
  while (scanner.dialect === "bash" && isVariableName(program) && scanner.take("=")) {
    if (!scanner.isBetweenWords && scanner.takeWord() === undefined) return undefined;
    scanner.skipSpace();
    program = scanner.takeName();
  }
  if (program === "" || !scanner.isBetweenWords) return undefined;
  const args: Word[] = [];
  while (true) {
    scanner.skipSpace();
    if (DISCARDS.some((each) => scanner.takeWhole(each))) continue;
    if (scanner.isBetweenWords) return unwrapped(program, args, []);
    const text = scanner.takeWord();
    // Digits just before `>` name a descriptor.
    if (text === undefined || scanner.next === ">") return undefined;
    args.push({ text });
  }
}

function isVariableName(name: string): boolean {
  return isLetter(name.charAt(0)) && endOfRun(name, 0, isWordCharacter) === name.length;
}

/** Takes off the commonest wrappers, where they have no options of their own. */
function unwrapped(program: string, args: Word[], wrappers: string[]): Call {
  const first = args[0]?.text ?? "";
  const hasOwnWord =
    isListed(`${program}:${first}`, WRAPS_AFTER_A_WORD) || (program === "timeout" && isDigit(first.charAt(0)));
  const at = hasOwnWord ? 1 : 0;
  const inner = args[at]?.text ?? "";
  // The full reader makes more of `jest@29`, `CI=1` and `bin\jest`.
  const isName = isLetter(inner.charAt(0)) && !holdsAny(inner, "@", "=", "\\");
  if (!isName || !(hasOwnWord || isListed(program, WRAPS_AT_ONCE))) {
    return { program, args, wrappers, pipedFrom: undefined, decidesStatus: true, afterFailure: false };
  }
  const rest = args.slice(at + 1);
  if (program === "xargs") rest.push({ text: UNKNOWN, unresolved: true });
  wrappers.push(program);
  return unwrapped(inner, rest, wrappers);
}
