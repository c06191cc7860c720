import { readBash } from "./bash/read.ts";
import { type Command, type Dialect, type Reading, type Surroundings, UNKNOWN, type Word } from "./command.ts";
import { executedByFind, launchedScript } from "./launches.ts";
import { resolvePath, tidyPath } from "./paths.ts";
import { printedText } from "./printed.ts";
import type { Script, ScriptStart } from "./script.ts";
import { Budget, checkDepth, LIMITS, PastLimit } from "./script.ts";
import { unwrapped } from "./wrappers.ts";

/** Whose home it is cannot be known on another machine, only that it is one. */
const DISTANT_HOME = "/home/user";
const REMOTE_SHELL = /^(ssh|vagrant)$/;

interface Progress {
  readonly commands: Command[];
  /** For each command as it was written, what it turned out to run last. */
  readonly opened: Map<Command, Command>;
  readonly written: Map<string, string>;
}

/** Lists the programs that a text would run, looking through wrappers and into nested shells. Runs nothing. */
export async function readCommands(text: string, dialect: Dialect, surroundings: Surroundings): Promise<Reading> {
  // Counting bytes would cost an ordinary line its first `Buffer`.
  if (text.length * 3 > LIMITS.bytes && Buffer.byteLength(text) > LIMITS.bytes)
    return { commands: [], unreadable: "is longer than 1 MiB" };
  const progress: Progress = { commands: [], opened: new Map(), written: new Map() };
  const cwd = surroundings.cwd === UNKNOWN ? undefined : tidyPath(surroundings.cwd);
  const start: ScriptStart = { surroundings, cwd, place: "local", budget: new Budget(), depth: 0 };
  try {
    for (const command of await readScript({ dialect, text }, start)) await open(command, start, progress);
    return { commands: progress.commands };
  } catch (error) {
    // The parser recurses, so nesting of a kind that it does not count can still exhaust the stack.
    if (error instanceof RangeError) return { commands: progress.commands, unreadable: "is nested too deeply to read" };
    if (error instanceof PastLimit) return { commands: progress.commands, unreadable: error.message };
    throw error;
  }
}

async function readScript(script: Script, start: ScriptStart): Promise<readonly Command[]> {
  if (script.dialect === "bash") return readBash(script, start);
  const read =
    script.dialect === "cmd"
      ? (await import("./cmd/read.ts")).readCmd
      : (await import("./powershell/read.ts")).readPowerShell;
  const { commands, unreadable } = read(script.text, start.surroundings, start.budget);
  if (unreadable) throw new PastLimit(unreadable);
  return commands;
}

/** Adds a command to the list, or in its place whatever it runs. */
async function open(asWritten: Command, start: ScriptStart, progress: Progress, outer?: Command): Promise<void> {
  let command = relinked(outer ? within(outer, asWritten) : asWritten, progress);
  let script = await launchedScript(command, progress.written);
  for (let inner = unwrapped(command); inner && !script; inner = unwrapped(command)) {
    checkDepth(inner.wrappers.length);
    command = inner;
    script = await launchedScript(command, progress.written);
  }
  // A script that is only known at run time leaves its shell in the list, so that the guard sees where it comes from.
  const stays = !script || script.isSideline || script.text.trim() === UNKNOWN;
  if (stays) {
    progress.commands.push(command);
    noteWrittenFile(command, progress.written);
  }
  const last = progress.commands.at(-1);

  if (script) {
    const inside = startInside(command, start);
    const launcher = script.isSideline ? { ...command, decidesStatus: false, redirects: [] } : command;
    for (const inner of await readScript(script, inside)) await open(inner, inside, progress, launcher);
  } else if (command.program === "find") {
    for (const inner of executedByFind(command)) await open(inner, startInside(command, start), progress);
  }
  const result = stays ? last : progress.commands.at(-1);
  if (result) progress.opened.set(asWritten, result);
}

function placeInside({ program, place }: Command): Command["place"] {
  return REMOTE_SHELL.test(program) ? "remote" : place;
}

function startInside(command: Command, start: ScriptStart): ScriptStart {
  checkDepth(start.depth);
  const place = placeInside(command);
  const moved = REMOTE_SHELL.test(command.program) || place !== start.place;
  const { home, env } = moved ? { home: DISTANT_HOME, env: {} } : start.surroundings;
  const cwd = REMOTE_SHELL.test(command.program) ? DISTANT_HOME : command.cwd;
  return {
    ...start,
    cwd,
    place,
    depth: start.depth + 1,
    surroundings: { cwd: cwd ?? UNKNOWN, home, env: moved ? env : { ...env, ...command.env } },
  };
}

function within(outer: Command, inner: Command): Command {
  return {
    ...inner,
    wrappers: [...outer.wrappers, outer.program],
    wrappedBy: outer,
    place: inner.place === "local" ? placeInside(outer) : inner.place,
    redirects: [...outer.redirects, ...inner.redirects],
    env: { ...outer.env, ...inner.env },
    decidesStatus: outer.decidesStatus && inner.decidesStatus,
    background: outer.background || inner.background,
    afterFailure: outer.afterFailure || inner.afterFailure,
    inBranch: outer.inBranch || inner.inBranch,
  };
}

/** Points a command's links at the commands as they are listed, without their wrappers. */
function relinked(command: Command, { opened }: Progress): Command {
  const pipedFrom = command.pipedFrom && (opened.get(command.pipedFrom) ?? command.pipedFrom);
  const relink = (word: Word): Word =>
    word.outputOf ? { ...word, outputOf: opened.get(word.outputOf) ?? word.outputOf } : word;
  return {
    ...command,
    pipedFrom,
    args: command.args.map(relink),
    input: command.input ?? (pipedFrom && printedText(pipedFrom)),
  };
}

/** A script that is written and then run by the same text can be read like any other. */
function noteWrittenFile(command: Command, written: Map<string, string>): void {
  for (const { mode, target } of command.redirects) {
    const path = mode === "read" ? undefined : resolvePath(command.cwd, target.text);
    const text = path && printedText(command);
    if (path && text) written.set(path, mode === "append" ? `${written.get(path) ?? ""}${text}` : text);
  }
}
