import { posix } from "node:path";
import { type Command, type Surroundings, texts, UNKNOWN } from "./command.ts";
import { readOptions } from "./options.ts";
import { repositoryRoot, resolvePath } from "./paths.ts";

/** Stands for the random part of the name that `mktemp` makes. */
export const RANDOM_NAME = "XXXXXXXXXX";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "0": "\0", "\\": "\\" };

/** The text that a command prints, where that follows from its words and its input alone. */
export function printedText(command: Command): string | undefined {
  const args = texts(command.args);
  switch (command.program) {
    case "echo":
      return echoed(args);
    case "printf":
      return formatted(args[0] === "--" ? args.slice(1) : args);
    case "write-output":
      return `${args.join("\n")}\n`;
    case "cat":
      return args.every((arg) => arg === "-") ? command.input : undefined;
    case "tee":
      return command.input;
    case "base64":
      if (command.input === undefined || !readOptions(command.args).has("-d", "-D", "--decode")) return undefined;
      return Buffer.from(command.input, "base64").toString();
    default:
      return undefined;
  }
}

/** The command whose output this one reads. A heredoc counts as the output of `cat`. */
export function inputSource(command: Command): Command | undefined {
  // The text of `echo *` is not yet the names that it prints.
  const hasPattern = command.pipedFrom?.args.some(({ glob }) => glob);
  return command.input === undefined || hasPattern ? command.pipedFrom : { ...command, program: "cat", args: [] };
}

/** What `$(command)` comes to: printed text, or one of the paths that scripts commonly ask for. */
export function substitutedText(command: Command, surroundings: Surroundings): string | undefined {
  const [first] = texts(readOptions(command.args).operands);
  const isKnown = first !== undefined && !first.includes(UNKNOWN);
  switch (command.program) {
    case "pwd":
      return command.cwd;
    case "mktemp":
      return temporaryPath(command, surroundings);
    case "dirname":
      return isKnown ? posix.dirname(first) : undefined;
    case "basename":
      // The pattern `*.zip` without its ending matches far more than its files without theirs.
      return isKnown && !command.args[0]?.glob ? posix.basename(first, command.args[1]?.text) : undefined;
    case "realpath":
    case "readlink":
    case "cygpath":
      return isKnown ? resolvePath(command.cwd, first) : undefined;
    case "which":
      return isKnown ? `/usr/bin/${first}` : undefined;
    case "command":
      return isKnown && command.args[0]?.text === "-v" ? `/usr/bin/${first}` : undefined;
    case "printenv":
      return isKnown ? surroundings.env[first] : undefined;
    case "git":
      return repositoryPath(command);
    default:
      return printedText(command)?.trimEnd();
  }
}

function echoed(args: readonly string[]): string {
  const firstText = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const text = firstText < 0 ? "" : args.slice(firstText).join(" ");
  return `${args.slice(0, firstText).some((flag) => flag.includes("e")) ? unescaped(text) : text}\n`;
}

function formatted([format = "", ...values]: readonly string[]): string | undefined {
  // The format is used again for each value, so the product of the two sizes bounds the result.
  if (format.length * values.length > 1_000_000) return undefined;
  let text = "";
  let used = 0;
  do {
    text += unescaped(format).replace(/%[-\d.]{0,9}[a-z%]/g, (field) =>
      field === "%%" ? "%" : (values[used++] ?? ""),
    );
  } while (used > 0 && used < values.length);
  return text;
}

function unescaped(text: string): string {
  return text.replace(/\\([nt0\\])/g, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

function temporaryPath(command: Command, { env }: Surroundings): string | undefined {
  const options = readOptions(command.args, { valued: "-p" });
  const template = options.operands[0]?.text;
  const usesTemp = template === undefined || options.has("-t", "--tmpdir");
  const folder = options.values("-p", "--tmpdir")[0]?.text ?? (usesTemp ? env.TMPDIR || "/tmp" : ".");
  const name = `${(template ?? "tmp.").replace(/X{1,32}$/, "")}${RANDOM_NAME}`;
  return resolvePath(resolvePath(command.cwd, folder), name);
}

function repositoryPath(command: Command): string | undefined {
  const [subcommand, question] = texts(command.args);
  if (subcommand !== "rev-parse" || command.cwd === undefined || command.place !== "local") return undefined;
  const root = repositoryRoot(command.cwd);
  if (root === undefined) return undefined;
  if (question === "--show-toplevel") return root;
  return /^--(absolute-git|git|git-common)-dir$/.test(question ?? "") ? `${root}/.git` : undefined;
}
