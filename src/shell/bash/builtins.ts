import { isFolder } from "../../system/files.ts";
import { type Command, texts, unknownWord, type Word } from "../command.ts";
import { readOptions } from "../options.ts";
import { resolvePath } from "../paths.ts";
import { inputSource, printedText, RANDOM_NAME } from "../printed.ts";
import { copyOfVariables, joinBranches } from "./branches.ts";
import { joinUnsplit } from "./pieces.ts";
import { type Context, lookUp, type Shell } from "./shell.ts";

const SHORT_OPTIONS: Readonly<Record<string, string>> = { e: "errexit", u: "nounset" };
const MAKES_NO_FOLDER = /^(cd|pushd|rm|rmdir|ls|echo|printf|cat|test|\[|grep|find|du)$/;

/** Lets a builtin change the shell for the commands after it. */
export function applyBuiltin(command: Command, context: Context): void {
  const { shell } = context;
  switch (command.program) {
    case "cd":
      changeFolder(command, context);
      break;
    case "pushd":
      shell.folderStack.push(shell.cwd);
      changeFolder(command, context);
      break;
    case "popd":
      if (shell.folderStack.length > 0) shell.cwd = shell.folderStack.pop();
      break;
    case "set":
      applySet(command.args, shell);
      break;
    case "source":
    case ".":
      // The file may give any variable another value.
      joinBranches([new Map(), copyOfVariables(context)], context);
      break;
    case "shift":
      shell.positional = shell.positional.slice(Number(command.args[0]?.text ?? 1));
      break;
    case "unset":
      for (const name of texts(command.args)) shell.variables.set(name, []);
      break;
    case "export":
      for (const arg of texts(command.args)) shell.exported.add(arg.split("=", 1).join(""));
      break;
    case "read":
    case "mapfile":
    case "readarray":
      readInto(command, shell);
      break;
    case "printf":
      printInto(command, shell);
      break;
    case "let":
      for (const arg of texts(command.args)) forgetNamesIn(arg, shell);
      break;
    case "trap": {
      const [handler, signal] = readOptions(command.args).operands;
      if (handler && signal) shell.traps.add(handler.text);
      break;
    }
    case "test":
    case "[":
    case "[[":
      trustTested(command.args, shell);
      break;
  }
}

/** Takes `-e`, `+e` and `-o pipefail` as `set` and `bash` do. */
export function applyShellOptions(args: readonly string[], options: Set<string>): void {
  for (const [index, arg] of args.entries()) {
    if (!/^[-+][a-z]+$/i.test(arg)) continue;
    for (const letter of arg.slice(1)) {
      const name = letter === "o" ? args[index + 1] : SHORT_OPTIONS[letter];
      if (name !== undefined) options[arg.startsWith("-") ? "add" : "delete"](name);
    }
  }
}

function applySet(args: readonly Word[], shell: Shell): void {
  const separator = texts(args).indexOf("--");
  applyShellOptions(texts(separator < 0 ? args : args.slice(0, separator)), shell.options);
  if (separator >= 0) shell.positional = args.slice(separator + 1);
}

function changeFolder(command: Command, context: Context): void {
  const { shell } = context;
  const target = readOptions(command.args).operands[0] ?? lookUp("HOME", context)?.[0] ?? unknownWord();
  const from = shell.cwd;
  if (target.text === "-") shell.cwd = shell.previousCwd;
  else shell.cwd = target.unresolved || target.glob ? undefined : resolvePath(from, target.text);
  shell.previousCwd = from;
  shell.missedFolder = undefined;
  shell.cwdAssumedEmpty = target.assumedEmpty;
  if (shell.cwd !== undefined && !willExist(shell.cwd, context)) shell.strandedAt ??= from;
}

/** A missing folder is taken to be there when an earlier command, such as `mkdir` or `git clone`, names it. */
function willExist(folder: string, context: Context): boolean {
  if (context.place !== "local" || folder.includes(RANDOM_NAME) || isFolder(folder)) return true;
  const name = folder.slice(folder.lastIndexOf("/") + 1);
  return context.commands
    .slice(-50)
    .filter((earlier) => !MAKES_NO_FOLDER.test(earlier.program))
    .some((earlier) =>
      earlier.args.some((arg) => arg.text.split("/").some((part) => part === name || part.startsWith(`${name}.`))),
    );
}

/** The variables that `read` or `mapfile` fills. */
function namesRead(command: Command): string[] {
  const options = readOptions(command.args, { valued: command.program === "read" ? "-a -d -n -N -p -t -u" : "-d -n" });
  const names = texts([...options.operands, ...options.values("-a")]);
  return names.length > 0 ? names : ["REPLY"];
}

function readInto(command: Command, shell: Shell): void {
  const names = namesRead(command);
  for (const name of names) {
    shell.variables.set(name, [unknownWord(names.length > 1 ? undefined : inputSource(command))]);
  }
}

function forgetNamesIn(arithmetic: string, shell: Shell): void {
  for (const name of arithmetic.match(/[a-z_]\w*/gi) ?? []) shell.variables.set(name, [unknownWord()]);
}

function printInto(command: Command, shell: Shell): void {
  const [flag, name, ...args] = command.args;
  if (flag?.text !== "-v" || !name) return;
  const text = printedText({ ...command, args });
  shell.variables.set(name.text, [text === undefined ? unknownWord() : joinUnsplit([{ role: "quoted", text }])]);
}

/** After `[ -n "$dir" ]` the script has dealt with an empty value, so the reader no longer assumes one. */
function trustTested(args: readonly Word[], shell: Shell): void {
  for (const word of args) {
    if (word.text === "") for (const name of word.assumedEmpty ?? []) shell.variables.set(name, [unknownWord()]);
    if (!word.mayBeEmpty) continue;
    for (const [name, [value]] of shell.variables) {
      if (value && value.outputOf === word.outputOf) shell.variables.set(name, [{ ...value, mayBeEmpty: false }]);
    }
  }
}

export function exportedVariables({ shell }: Context): Record<string, string> {
  const names = [...shell.exported].filter((name) => shell.variables.has(name));
  return Object.fromEntries(names.map((name) => [name, shell.variables.get(name)?.[0]?.text ?? ""]));
}
