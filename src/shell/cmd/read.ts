import { type Command, type Reading, type Surroundings, texts, UNKNOWN, type Word } from "../command.ts";
import { Budget } from "../script.ts";
import { DRIVE_ALONE, Session, windowsProgram } from "../windows/session.ts";
import { LineParser, type Loop, type Sequence, type Simple, type Statement } from "./parse.ts";
import { expandLoopVariable, expandVariables, splitWords, toWord } from "./words.ts";

/** A built-in's name ends at the first delimiter, so `rd/s/q x` and `cd..` work. */
const BUILT_IN =
  /^(cd|chdir|pushd|popd|del|erase|rd|rmdir|dir|copy|move|type|echo|set|call|start)(?=[\s/\\,;=(]|\.(?![a-z]{3}\b)|$)/i;
const OTHER_NAMES: Readonly<Record<string, string>> = { chdir: "cd", erase: "del", rmdir: "rd" };

interface Iteration {
  readonly variable: string;
  readonly value: string;
  /** The command that lists the values, when they are only known at run time. */
  readonly source?: Command;
}

interface Context {
  readonly session: Session;
  readonly loops: readonly Iteration[];
  readonly pipedFrom?: Command;
}

/** The commands that a cmd line or batch text would run. Bad syntax is read as far as it goes. */
export function readCmd(text: string, surroundings: Surroundings, budget: Budget = new Budget()): Reading {
  const session = new Session("cmd", surroundings, budget);
  return session.read(() => runText(text.replaceAll("\r", "").trim(), { session, loops: [] }));
}

function runText(text: string, context: Context): Command | undefined {
  const { session } = context;
  session.effort.spendText(text.length);
  const parser = new LineParser(text, session.effort);
  let last: Command | undefined;
  for (; !parser.done; parser.nextLine()) {
    const line = parser.line();
    last = session.at({ decidesStatus: session.position.decidesStatus && parser.done }, () => run(line, context));
  }
  return last;
}

/** Returns the last command run, whose output a pipe would carry. */
function run(statement: Statement, context: Context): Command | undefined {
  context.session.effort.step();
  return context.session.effort.nested(() => {
    if (statement.kind === "simple") return runSimple(statement, context);
    return statement.kind === "for" ? runLoop(statement, context) : runSequence(statement, context);
  });
}

function runSequence({ statements, operators }: Sequence, context: Context): Command | undefined {
  const { session } = context;
  const lastMasked = statements.findLastIndex((_, index) => index < statements.length - 1 && operators[index] !== "&&");
  let last: Command | undefined;
  for (const [index, statement] of statements.entries()) {
    const position = {
      decidesStatus: session.position.decidesStatus && index > lastMasked,
      afterFailure: operators[index - 1] === "||",
      guardsRest: operators[index] === "&&",
    };
    const pipedFrom = operators[index - 1] === "|" ? last : context.pipedFrom;
    last = session.at(position, () => run(statement, { ...context, pipedFrom }));
  }
  return last;
}

function runLoop(loop: Loop, context: Context): undefined {
  context.session.at({ decidesStatus: false }, () => {
    for (const iteration of iterations(loop, context))
      run(loop.body, { ...context, loops: [...context.loops, iteration] });
  });
}

function iterations({ options, variable, set }: Loop, context: Context): Iteration[] {
  const items = expand(set, context).trim();
  const unknownFrom = (line: string): Iteration[] => [{ variable, value: UNKNOWN, source: runText(line, context) }];
  if (/\/f/i.test(options)) return unknownFrom(/^['`]/.test(items) ? items.slice(1, -1).replaceAll("^", "") : "");
  if (/\/l/i.test(options)) return unknownFrom("");
  const values = items.match(/(?:"[^"]*"?|[^\s",;]+)+/g) ?? [];
  const walk = /\/r(?:\s+("[^"]*"|[^\s/]\S*))?/i.exec(options);
  if (!walk) return values.map((value) => ({ variable, value }));
  // `for /r` visits what `dir /s` lists.
  const root = walk[1]?.replaceAll('"', "") ?? ".";
  const kind = /\/d/i.test(options) ? "/ad" : "/a-d";
  return values.flatMap((value) => unknownFrom(`dir /s /b ${kind} "${root}\\${value.replaceAll('"', "")}"`));
}

function expand(text: string, { session, loops }: Context): string {
  const withLoops = loops.reduce((line, { variable, value }) => {
    session.effort.spendText(line.length + line.split("%").length * value.length);
    return expandLoopVariable(line, variable, value);
  }, text);
  return expandVariables(withLoops, session);
}

function runSimple(simple: Simple, context: Context): Command | undefined {
  const { session, pipedFrom } = context;
  const line = expand(simple.line, context).trim();
  if (DRIVE_ALONE.test(line)) return runText(`cd /d ${line}`, context);
  const builtIn = BUILT_IN.exec(line)?.[1]?.toLowerCase();
  const rest = line.slice(builtIn?.length ?? 0).trim();
  if (builtIn === "call") return runText(rest, context);
  if (builtIn === "start") return runText(rest.replace(/^(?:(?:"[^"]*"|\/d\s+\S+|\/\w+)\s+)+/i, ""), context);

  const [name, ...args] = builtIn ? [toWord(builtIn), ...builtInWords(builtIn, rest)] : splitWords(line);
  if (!name && simple.redirects.length === 0) return undefined;
  const invoked = name?.text ?? "";
  const program = (builtIn && OTHER_NAMES[builtIn]) ?? windowsProgram(invoked);
  const outputOf = context.loops.findLast(({ source }) => source)?.source;
  const command = session.record({
    program,
    invoked,
    args: args.map((word) => (word.unresolved ? { ...word, outputOf } : word)),
    redirects: simple.redirects.map(({ mode, target }) => ({
      mode,
      target: toWord(expand(target, context).replaceAll('"', "")),
    })),
    pipedFrom,
    input: pipedFrom?.program === "echo" ? texts(pipedFrom.args).join(" ") : undefined,
  });
  if (builtIn) followBuiltIn(program, rest, session);
  return command;
}

function builtInWords(builtIn: string, rest: string): Word[] {
  if (builtIn === "echo") return rest === "." ? [] : [toWord(rest)];
  // Switches may be written together: `/s/q`.
  return splitWords(rest, "built-in").flatMap((word) =>
    /^(?:\/[a-z])+$/i.test(word.text) ? word.text.split(/(?=\/)/).map(toWord) : [word],
  );
}

function followBuiltIn(program: string, rest: string, session: Session): void {
  if (program === "set") {
    const [, name, value = ""] = /^(?:\/[ap]\s+)?"?([^="]+)=(.*)/i.exec(rest) ?? [];
    const known = rest.startsWith('"') ? value.replace(/"[^"]*$/, "") : value;
    if (name) session.env[name.toUpperCase()] = rest.startsWith("/") ? UNKNOWN : known;
  }
  if (program === "popd" && session.folderStack.length > 0) session.cwd = session.folderStack.pop();
  if (program === "pushd") session.folderStack.push(session.cwd);
  if (program === "pushd" || program === "cd") {
    // These take the rest of the line as one path, quoted or not.
    const folder = toWord(rest.replace(/^\/d\s+/i, "").replaceAll('"', ""));
    if (!folder.text) return;
    if (program === "pushd" || /^\/d\s/i.test(rest)) session.changeFolder(folder);
    else session.changeFolderOnDrive(folder);
  }
}
