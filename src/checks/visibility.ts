import { type Command, texts, UNKNOWN } from "../shell/command.ts";
import { doesWork } from "./command-line.ts";
import { optionalScript } from "./tasks.ts";

/** How much of one command's result shows in the result of the whole line. */
export interface Visibility {
  /** The line fails if this command does. */
  readonly decides: boolean;
  /** A later command can fail the line too. */
  readonly sharesStatus: boolean;
  /** `end` also stands for all of it. `part` has been through a filter that could drop the failures. */
  readonly output: "end" | "start" | "part" | "none";
  readonly background: boolean;
  /** It stands after `||`, so the line can succeed without it. */
  readonly fallback?: boolean;
  /** Set if a test can skip it while the line succeeds. `alone`: nothing else in the line prints. */
  readonly conditional?: "alone" | "amid-others";
  /** Set for a script that is skipped in silence if it is missing: text that the output has only if it ran. */
  readonly signOfRun?: string;
  /** The text around the exit status, where the line goes on to print it: `echo "exit=$?"`. */
  readonly statusEcho?: readonly string[];
  /** What the line prints only if this command failed: `|| echo FAILED`. */
  readonly failureEcho?: string;
  /** What the line itself prints of success, which must not be taken for the runner's word. */
  readonly ownWords?: readonly string[];
  /** The count given to `head`. Shorter output has lost nothing. */
  readonly headLines?: number;
}

const PRINTS = /^(?:echo|write-output|write-host)$/;
const PRINTS_NOTHING = /^(?:\[\[?|test|test-path|true|false|:|hash)$/;
const LOOKS_UP = /^(?:command|which|type|grep)$/;
const KEEPS_THE_END = /^(?:tail|tee|cat|less|sort|uniq|tr|cut|out-string|tee-object|xcpretty|xcbeautify)$/;

function downstream(command: Command, commands: readonly Command[]): Command[] {
  const next = commands.find(({ pipedFrom }) => pipedFrom === command);
  return next ? [next, ...downstream(next, commands)] : [];
}

function keepsFailures({ program, args }: Command): boolean {
  const words = texts(args).join(" ");
  if (/^(?:e?grep|rg|select-string|findstr)$/.test(program))
    return /fail|error|test result/i.test(words) !== /(?:^| )-\w*v/.test(words);
  return KEEPS_THE_END.test(program) || (program === "select-object" && /-last/i.test(words));
}

function outputShown(command: Command, filters: readonly Command[], later: readonly Command[]): Visibility["output"] {
  const files = [command, ...filters].flatMap(({ redirects }) => redirects.filter(({ mode }) => mode !== "read"));
  const readers = later.filter(({ args }) => args.some(({ text }) => files.some(({ target }) => target.text === text)));
  if (files.length > 0 && readers.length === 0) return "none";
  const all = [...filters, ...readers];
  if (
    all.some(({ program, args }) => program === "wc" || (program === "grep" && /^-\w*[cq]/.test(args[0]?.text ?? "")))
  ) {
    return "none";
  }
  const lossy = all.filter((filter) => !keepsFailures(filter));
  if (lossy.length === 0) return "end";
  return lossy.every(({ program }) => program === "head" || program === "select-object") ? "start" : "part";
}

function headLines(filters: readonly Command[]): number | undefined {
  const [head] = filters;
  if (filters.length !== 1 || head?.program !== "head") return undefined;
  const count = /^(?:-n ?|-|--lines=)(\d+)$/.exec(texts(head.args).join(" ") || "-10")?.[1];
  return count === undefined ? undefined : Number(count);
}

function neverFails({ program, pipedFrom }: Command): boolean {
  return PRINTS.test(program) || (pipedFrom !== undefined && KEEPS_THE_END.test(program));
}

/** npm names a script as it starts it. Where nothing else prints, any output will do. */
function signOfRun(command: Command, filters: readonly Command[], commands: readonly Command[]): string | undefined {
  const script = optionalScript(command.program, texts(command.args));
  const isAlone = commands.every((other) => other === command || filters.includes(other) || !doesWork(other));
  return script !== undefined && isAlone ? "" : script;
}

function isSilent(command: Command): boolean {
  const isMuted = command.redirects.some(({ mode }) => mode !== "read") || command.args[0]?.text === "-q";
  return !doesWork(command) || PRINTS_NOTHING.test(command.program) || (isMuted && LOOKS_UP.test(command.program));
}

function conditional(
  command: Command,
  filters: readonly Command[],
  all: readonly Command[],
): Visibility["conditional"] {
  if (!command.inBranch) return undefined;
  const isAlone = all.every((other) => other === command || filters.includes(other) || isSilent(other));
  return isAlone ? "alone" : "amid-others";
}

export function visibilityOf(command: Command, commands: readonly Command[]): Visibility {
  const filters = downstream(command, commands);
  const later = commands.slice(commands.indexOf(command) + 1).filter((other) => !filters.includes(other));
  const firstOther = later.findIndex(({ program }) => !PRINTS.test(program));
  // After a pipe, both kinds of echo speak of the filter.
  const echoes = filters.length > 0 ? [] : later.slice(0, firstOther < 0 ? undefined : firstOther);
  const printed = (echo: Command | undefined): string | undefined => echo && texts(echo.args).join(" ");
  // The reader takes `${PIPESTATUS[0]}` for an empty variable, so only the text before it is known.
  const echoesPipeStatus = !command.pipedFrom && later[0]?.args.at(-1)?.assumedEmpty?.includes("PIPESTATUS");
  const status = echoesPipeStatus ? [printed(later[0]) ?? "", ""] : printed(echoes[0])?.split(UNKNOWN);
  const ownWords = commands
    .filter(({ program }) => PRINTS.test(program))
    .flatMap((echo) => printed(echo) ?? [])
    .filter((text) => /pass|success|\bOK\b/i.test(text));
  return {
    decides: command.decidesStatus && !texts(command.args).includes("--exit-zero"),
    ownWords: ownWords.length > 0 ? ownWords : undefined,
    headLines: headLines(filters),
    sharesStatus: [...filters, ...later].some((other) => other.decidesStatus && !neverFails(other)),
    output: outputShown(command, filters, later),
    background: command.background,
    fallback: command.afterFailure || undefined,
    conditional: conditional(command, filters, commands),
    signOfRun: signOfRun(command, filters, commands),
    statusEcho: status?.length === 2 ? status : undefined,
    failureEcho: printed(echoes.find(({ afterFailure }) => afterFailure)) || undefined,
  };
}
