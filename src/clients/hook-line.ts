// Hook entries that go through a shell. Each does nothing where fable is not installed, because a client would
// otherwise report every call as failed, or deny it. The shell replaces itself with fable, so a call stays one process.
import { shellQuote } from "../system/shell.ts";

export const MISSING_PROGRAM =
  "This project uses fable, which is not on your PATH, so its hooks do nothing. To get it, run npm install -g fable-harness";

/** The reply that an entry prints in place of a missing program: one hint, when a session starts. */
export function hintAt(event: string): string | undefined {
  return event === "SessionStart" ? JSON.stringify({ systemMessage: MISSING_PROGRAM }) : undefined;
}

interface HookCall {
  /** The words before `hook`. */
  readonly program: readonly string[];
  /** Undefined for a bare `fable hook`. */
  readonly client?: string;
  /** What to print if the program is missing. */
  readonly hint?: string;
}

function argumentsOf({ client }: HookCall): string {
  return client ? `hook --client ${client}` : "hook";
}

function powershellQuote(word: string): string {
  return /^\w+$/.test(word) ? word : `'${word.replaceAll("'", "''")}'`;
}

/** Also fit for zsh and fish. `cat` takes the payload, as a client may count a closed pipe as a failure. */
export function posixLine(call: HookCall): string {
  const words = call.program.map(shellQuote);
  const otherwise = call.hint ? `printf ${shellQuote(call.hint)}` : "cat >/dev/null";
  return `command -v ${words[0]} >/dev/null || exec ${otherwise}; exec ${words.join(" ")} ${argumentsOf(call)}`;
}

export function powershellLine(call: HookCall): string {
  const otherwise = call.hint ? ` ${powershellQuote(call.hint)} ` : "";
  return `try { & ${call.program.map(powershellQuote).join(" ")} ${argumentsOf(call)} } catch {${otherwise}}; exit 0`;
}

/**
 * For a client with one line for all systems. sh runs the `eval` and never returns from it. To PowerShell that part is
 * the name of an empty variable, which cannot hold a brace, so the hint spells them in octal.
 */
export function eitherShellLine(call: HookCall): string {
  const posix = posixLine({ ...call, hint: call.hint?.replaceAll("{", "\\173").replaceAll("}", "\\175") });
  return `\${if_sh-eval ${shellQuote(posix)}}; ${powershellLine(call)}`;
}

/** The program in a line that ends in `powershellLine`. Every entry of ours that goes through a shell has one. */
export function programInLine(line: string): string[] | undefined {
  const words = /(?:^|'\}; )try \{ & (.+?) hook(?: --client [\w-]+)? \} catch \{.*\}; exit 0$/.exec(line)?.[1];
  return words?.match(/'(?:[^']|'')*'|\S+/g)?.map((word) => word.replace(/^'|'$/g, "").replaceAll("''", "'"));
}
