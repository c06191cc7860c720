import { type Command, texts, UNKNOWN } from "../shell/command.ts";
import { flag, type Infer, listOf, number, object, oneOf, optional, text } from "../system/shape.ts";
import { doesWork } from "./command-line.ts";
import { outlastsFailures, testsOneGoPackage } from "./packages.ts";
import { optionalScript } from "./tasks.ts";

/** It is stored while its command runs in the background. */
export const visibilityShape = object({
  /** The line fails if this command does. */
  decides: flag,
  /** A later command can fail the line too. */
  sharesStatus: flag,
  /** PowerShell reports the status of the last program, past any cmdlets, and this is that program. */
  lastProgram: optional(flag),
  /** `end` also stands for all of it. `part` has been through a filter that could drop the failures. */
  output: oneOf("end", "start", "part", "none"),
  /** The counts given to `head` and `tail`. Shorter output has lost nothing to them. */
  headLines: optional(number),
  tailLines: optional(number),
  /** The pattern of a filter that picks lines, or of one that drops them. */
  picks: optional(text),
  drops: optional(text),
  /** It is started by a task runner whose last words, should it fail, would show. */
  failsAloud: optional(flag),
  /** Set behind `tail`, if a package that passes can print after one that failed. */
  outlastsFailures: optional(flag),
  /** What it says of a package holds for the whole run. */
  onePackage: optional(flag),
  /** Without `-v`, Go prints what a test logs only if that test fails. */
  logsOnlyFailures: optional(flag),
  background: flag,
  /** It stands after `||`, so the line can succeed without it. */
  fallback: optional(flag),
  /** Set if a test can skip it while the line succeeds. `alone`: nothing else in the line prints. */
  conditional: optional(oneOf("alone", "amid-others")),
  /** Set for a script that is skipped in silence if it is missing: text that the output has only if it ran. */
  signOfRun: optional(text),
  /** The text around the exit status, where the line goes on to print it: `echo "exit=$?"`. */
  statusEcho: optional(listOf(text)),
  /** What the line prints only if this command failed, as in `|| echo FAILED`, and only if it passed. */
  failureEcho: optional(text),
  successEcho: optional(text),
  /** What the line prints next, such as a heading: this command's output ends there. */
  nextEcho: optional(text),
  /** The nearest headings that the line echoes on each side. Unset if its output may be printed elsewhere. */
  headingBefore: optional(text),
  headingAfter: optional(text),
  /** What the line itself prints of passing and failing, which must not be taken for the runner's word. */
  ownWords: optional(listOf(text)),
  /** The folders that the line enters before it. */
  folders: optional(listOf(text)),
  /** The line's other programs, whose complaints are not this command's. Another call of its own is nameless. */
  earlier: optional(listOf(text)),
  later: optional(listOf(text)),
});

/** How much of one command's result shows in the result of the whole line. */
export type Visibility = Infer<typeof visibilityShape>;

const PRINTS = /^(?:echo|write-output|write-host)$/;
const PRINTS_NOTHING = /^(?:\[\[?|test|test-path|true|false|:|hash)$/;
const LOOKS_UP = /^(?:command|which|type|grep)$/;
const KEEPS_THE_END = /^(?:tail|tee|cat|less|sort|uniq|tr|cut|out-string|tee-object|xcpretty|xcbeautify)$/;
const PICKS_LINES = /^(?:e?grep|rg|select-string|findstr)$/;
/** npm and Yarn are absent: they let a script fail without a word of their own. */
const FAILS_ALOUD = /^(?:g?make|just|mise|task|bun|pnpm)$/;

function spelled(command: Command | undefined): string | undefined {
  return command && texts(command.args).join(" ");
}

function downstream(command: Command, commands: readonly Command[]): Command[] {
  const next = commands.find(({ pipedFrom }) => pipedFrom === command);
  return next ? [next, ...downstream(next, commands)] : [];
}

function isInverted({ args }: Command): boolean {
  return args.some(({ text }) => /^(?:-[a-zA-Z]{0,4}v[a-zA-Z]{0,4}|--invert-match|-NotMatch|\/v)$/.test(text));
}

function end(filter: Command): "head" | "tail" | undefined {
  if (filter.program === "head" || filter.program === "tail") return filter.program;
  if (filter.program !== "select-object") return undefined;
  return /-last/i.test(spelled(filter) ?? "") ? "tail" : "head";
}

function keepsFailures(filter: Command): boolean {
  if (!PICKS_LINES.test(filter.program)) return KEEPS_THE_END.test(filter.program) || end(filter) === "tail";
  return /fail|error|test result/i.test(spelled(filter) ?? "") !== isInverted(filter);
}

function outputShown(command: Command, filters: readonly Command[], later: readonly Command[]): Visibility["output"] {
  const files = [command, ...filters].flatMap(({ redirects }) => redirects.filter(({ mode }) => mode !== "read"));
  const readers = later.filter(({ args }) => args.some(({ text }) => files.some(({ target }) => target.text === text)));
  if (files.length > 0 && readers.length === 0) return "none";
  const all = [...filters, ...readers];
  const onlyCounts = ({ program, args }: Command): boolean =>
    program === "wc" || (program === "grep" && /^-\w*[cq]/.test(args[0]?.text ?? ""));
  if (all.some(onlyCounts)) return "none";
  const lossy = all.filter((filter) => !keepsFailures(filter));
  if (lossy.length === 0) return "end";
  return lossy.every((filter) => end(filter) === "head") ? "start" : "part";
}

/** Zero where a count was given that says nothing of lines, or where another filter follows. */
function linesKept(filters: readonly Command[], which: "head" | "tail"): number | undefined {
  const filter = filters.find((each) => end(each) === which);
  if (!filter) return undefined;
  const count = /^(?:-n ?|-|--lines=|-(?:first|last) )(\d+)$/i.exec(spelled(filter) || "-10")?.[1];
  return filter === filters.at(-1) ? Number(count ?? 0) : 0;
}

function neverFails(command: Command): boolean {
  const isFilter = KEEPS_THE_END.test(command.program) || end(command) !== undefined;
  return PRINTS.test(command.program) || (command.pipedFrom !== undefined && isFilter);
}

function failsAloud({ program, args, wrappers, redirects }: Command, filters: readonly Command[]): boolean {
  const isHushed = args.some(({ text }) => /^(?:-[siq]|--silent|--quiet|--ignore-errors)$/.test(text));
  const endShows = filters.every((filter) => /^(?:tee|cat)$/.test(filter.program) || end(filter) === "tail");
  // A wrapper such as `timeout` can end it before it prints.
  return FAILS_ALOUD.test(program) && !isHushed && endShows && wrappers.length + redirects.length === 0;
}

function logsOnlyFailures({ program, args, env }: Command): boolean {
  const isVerbose = args.some(
    ({ text, unresolved }) => unresolved || /^--?(?:test\.)?(?:v|json|bench|fuzz)\b/.test(text),
  );
  return program === "go" && !isVerbose && env?.GOFLAGS === undefined;
}

function isSilent(command: Command): boolean {
  const isMuted = command.redirects.some(({ mode }) => mode !== "read") || command.args[0]?.text === "-q";
  return !doesWork(command) || PRINTS_NOTHING.test(command.program) || (isMuted && LOOKS_UP.test(command.program));
}

/** What the echoes after a command give away. After a pipe they speak of the filter. */
function echoesAfter(command: Command, isPiped: boolean, later: readonly Command[]): Partial<Visibility> {
  const firstOther = later.findIndex(({ program }) => !PRINTS.test(program));
  const echoes = isPiped ? [] : later.slice(0, firstOther < 0 ? undefined : firstOther);
  // The reader takes `${PIPESTATUS[0]}` for an empty variable, so only the text before it is known.
  const ofPipe = !command.pipedFrom && later[0]?.args.at(-1)?.assumedEmpty?.some((name) => /^pipestatus$/i.test(name));
  const status = ofPipe ? [spelled(later[0]) ?? "", ""] : spelled(echoes[0])?.split(UNKNOWN);
  const isChained = command.decidesStatus && echoes[0]?.decidesStatus && !echoes[0].afterFailure;
  return {
    statusEcho: status?.length === 2 ? status : undefined,
    failureEcho: spelled(echoes.find(({ afterFailure }) => afterFailure)) || undefined,
    nextEcho: (PRINTS.test(later[0]?.program ?? "") && spelled(later[0])) || undefined,
    successEcho: (isChained && spelled(echoes[0])) || undefined,
  };
}

function headingsAround(pipeline: readonly Command[], commands: readonly Command[]): Partial<Visibility> {
  const isCaptured = commands.some(({ args }) => args.some(({ outputOf }) => outputOf && pipeline.includes(outputOf)));
  if (isCaptured || pipeline.some(({ redirects, background }) => background || redirects.length > 0)) return {};
  const echoed = commands.map((each) => (PRINTS.test(each.program) ? spelled(each)?.trim() : undefined));
  const isHeading = (words: string | undefined): boolean =>
    Boolean(words && !words.includes(UNKNOWN)) && echoed.indexOf(words) === echoed.lastIndexOf(words);
  const position = commands.findIndex((each) => pipeline.includes(each));
  return {
    headingBefore: echoed.slice(0, position).findLast(isHeading),
    headingAfter: echoed.slice(position).find(isHeading),
  };
}

export function visibilityOf(command: Command, commands: readonly Command[]): Visibility {
  const filters = downstream(command, commands);
  const position = commands.indexOf(command);
  const earlier = commands.slice(0, position);
  const later = commands.slice(position + 1).filter((other) => !filters.includes(other));
  const others = [...earlier, ...later];
  const programs = (some: readonly Command[]): string[] =>
    some
      .filter((other) => !isSilent(other) && !neverFails(other))
      .map(({ program }) => (program === command.program ? "" : program));
  const pickers = filters.filter(({ program }) => PICKS_LINES.test(program));
  const patterns = (some: readonly Command[]): string | undefined => some.map(spelled).join(" ") || undefined;
  const script = optionalScript(command.program, texts(command.args));
  const isCmdlet = ({ program }: Command): boolean =>
    /^(?:select|out|write|tee|where|sort|format|foreach)-/.test(program);
  return {
    decides: command.decidesStatus && !texts(command.args).includes("--exit-zero"),
    sharesStatus: [...filters, ...later].some((other) => other.decidesStatus && !neverFails(other)),
    lastProgram: command.dialect === "powershell" && [...filters, ...later].every(isCmdlet),
    output: outputShown(command, filters, later),
    headLines: linesKept(filters, "head"),
    tailLines: linesKept(filters, "tail"),
    picks: patterns(pickers.filter((filter) => !isInverted(filter))),
    drops: patterns(pickers.filter(isInverted)),
    failsAloud: failsAloud(command, filters),
    outlastsFailures: (filters.some((filter) => end(filter) === "tail") && outlastsFailures(command)) || undefined,
    onePackage: testsOneGoPackage(command) || undefined,
    logsOnlyFailures: logsOnlyFailures(command) || undefined,
    background: command.background,
    fallback: command.afterFailure,
    conditional: command.inBranch ? (others.every(isSilent) ? "alone" : "amid-others") : undefined,
    // npm names a script as it starts it. Where nothing else prints, any output will do.
    signOfRun: script !== undefined && !others.some(doesWork) ? "" : script,
    ...echoesAfter(command, filters.length > 0, later),
    ...headingsAround([command, ...filters], commands),
    ownWords: commands
      .filter(({ program }) => PRINTS.test(program))
      .flatMap((echo) => spelled(echo) ?? [])
      .filter((words) => /pass|success|\bOK\b|error/i.test(words)),
    folders: earlier
      .filter(({ program }) => /^(?:cd|pushd|set-location|push-location)$/.test(program))
      .flatMap(({ args }) => args.at(-1)?.text ?? []),
    earlier: programs(earlier),
    later: programs(later),
  };
}
