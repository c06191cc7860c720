import type { Word } from "./command.ts";

/** What a `Command` says of a program call, as far as plain words can tell it. */
export interface PlainCall {
  readonly program: string;
  readonly args: readonly Word[];
  readonly pipedFrom?: PlainCall;
  readonly decidesStatus: boolean;
  readonly afterFailure?: boolean;
  readonly inBranch?: boolean;
}

const LONGEST_PLAIN_TEXT = 2000;
/**
 * An operator, discarded output, or a word in which neither bash nor PowerShell expands or escapes anything.
 * A word has either wildcards or quotes, not both.
 */
const TOKEN =
  / *(?:(&&|\|\|?|;)|(?:2>&1|2?> ?\/dev\/null|((?:\w~|[\w./=:,+*-])+|(?:[\w./=:,+-]|'[ -&(-~]*'|"(?:\\?[ !#%-[\]^_a-~])*")+))(?=[ ;|&]|$))/y;
const QUOTED = /(['"])(.*?)\1/g;

const LOOKING_PROGRAM =
  /^(?:cd|ls|tree|cat|echo|printf|grep|rg|head|tail|wc|cut|uniq|tr|nl|pwd|which|diff|jq|stat|file|du|df|ps|date|test|true|sleep)$/;
const LOOKING_GIT = /^(?:status|diff|log|show|rev-parse|ls-files|grep|blame)$/;

/**
 * The calls in a text of nothing but plain words, so that the commonest lines need no parser loaded.
 * Undefined at any expansion, redirection, escape or comment. Wrappers and keywords are left as they stand, so trust
 * the result only for programs that you know by name.
 */
export function plainCalls(text: string): PlainCall[] | undefined {
  if (text.length > LONGEST_PLAIN_TEXT) return undefined;
  const calls: (PlainCall & { args: Word[]; decidesStatus: boolean })[] = [];
  let operator: string | undefined = ";";
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text);
    if (!token || (operator && token[2] === undefined)) return undefined;
    const word = token[2];
    const last = calls[calls.length - 1];
    if (word !== undefined && operator) {
      if (operator === ";" || operator === "||") for (const call of calls) call.decidesStatus = false;
      const pipedFrom = operator === "|" ? last : undefined;
      if (pipedFrom) pipedFrom.decidesStatus = false;
      const afterFailure = operator === "||" || pipedFrom?.afterFailure === true;
      calls.push({ program: word, args: [], pipedFrom, decidesStatus: true, afterFailure });
    } else if (word !== undefined) {
      last?.args.push({ text: word.replace(QUOTED, "$2") });
    }
    operator = token[1];
  }
  return operator ? undefined : calls;
}

/** Whether a call is one of the commonest that look around, and are taken to change no file and start no program. */
export function onlyLooks({ program, args }: PlainCall): boolean {
  const first = args[0]?.text ?? "";
  if (program === "git") return LOOKING_GIT.test(first);
  if (program === "find") return !args.some(({ text }) => /^-(?:exec|ok|delete|fprint|fls)/.test(text));
  if (program === "sort") return !args.some(({ text }) => /^-[a-zA-Z]*o|^--output/.test(text));
  if (program !== "sed") return LOOKING_PROGRAM.test(program);
  const printsLines = first === "-n" && /^[\d,$]+p$/.test(args[1]?.text ?? "");
  return printsLines && !args.slice(2).some(({ text }) => text.startsWith("-"));
}
