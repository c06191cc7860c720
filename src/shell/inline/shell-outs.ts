import { shellQuote } from "../../system/shell.ts";
import { type Call, findCalls, isSign } from "./calls.ts";
import type { InlineCode } from "./code.ts";
import { valuesOf } from "./values.ts";

const STARTS_A_PROGRAM =
  /^(system|[pP]open|run|call|check_call|check_output|getoutput|(exec|execFile|spawn)(Sync)?|shell_exec|passthru)$/;

/** The commands that inline code starts, as one shell script. */
export function shellOuts(code: InlineCode): string | undefined {
  const lines = findCalls(code, STARTS_A_PROGRAM)
    .filter((call) => startsAProgram(call, code))
    .map(({ args: [first = [], second = []], variables }) => {
      const words = [first, ...(isSign(second[0], "[") ? [second] : [])].flatMap((arg) => valuesOf(arg, variables));
      return words.length === 1 ? words[0] : words.map(quoted).join(" ");
    });
  return lines.length > 0 ? lines.map((line) => `(${line}\n)`).join("\n") : undefined;
}

/** Other things are called `run` and `exec` too: a regular expression's method, a database's, Python's own. */
function startsAProgram({ name, receiver }: Call, { language, text }: InlineCode): boolean {
  const owner = receiver.map((token) => token.text).join("");
  if (language === "python")
    return (
      name !== "exec" && (/^(|os|subprocess|__import__.*)$/.test(owner) || text.includes(`subprocess as ${owner}`))
    );
  if (language === "other") return owner === "" || /^(Kernel|IO)$/.test(owner);
  if (name === "exec") return text.includes("child_process") && /^(|cp|.*child_?process.*)$/i.test(owner);
  return /^(exec|spawn|system)/.test(name);
}

function quoted(word: string): string {
  const home = /^~(\/|$)/.exec(word)?.[0] ?? "";
  return word === home && home ? home : `${home}${shellQuote(word.slice(home.length))}`;
}
