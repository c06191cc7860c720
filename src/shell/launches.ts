import { type Command, type Dialect, texts, type Word } from "./command.ts";
import { type InlineCode, inlineCode } from "./inline/code.ts";
import { readOptions } from "./options.ts";
import { resolvePath } from "./paths.ts";
import { isNamed, POSIX_SHELLS, READ_INTERPRETERS } from "./program-names.ts";
import type { Script } from "./script.ts";
import { running, withMarkerFilled } from "./wrappers.ts";

const GIT_MAY_LAUNCH = /^(alias\.|-x|--exec|run$|foreach$)/i;
const SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";

/** Files that earlier commands of the same text wrote, by path. */
type WrittenFiles = ReadonlyMap<string, string>;

type Launch = (command: Command, written: WrittenFiles) => Script | undefined | Promise<Script | undefined>;

/** The programs that hand a script to a shell, by their names. */
export const LAUNCHERS: Readonly<Record<string, Launch>> = {
  [`${POSIX_SHELLS} source .`]: shellScript,
  [READ_INTERPRETERS](command) {
    const code = inlineCode(command);
    return code && /system|subprocess|exec|spawn|popen|`/i.test(code.text) ? shellOutsOf(code) : undefined;
  },
  ssh(command) {
    const [, ...afterHost] = readOptions(command.args, { valued: SSH_VALUED, stopAtOperand: true }).operands;
    const { operands } = readOptions(afterHost, { valued: SSH_VALUED, stopAtOperand: true });
    return operands.length > 0 ? joined(operands, command) : fromText(command.input);
  },
  "pwsh powershell": async ({ args, input }) =>
    inDialect("powershell", (await import("./powershell/launch.ts")).powerShellScript(args) ?? input),
  cmd: async ({ args, input }) => inDialect("cmd", (await import("./cmd/launch.ts")).cmdScript(args) ?? input),
  su: (command) => flagValue(command, "-c --command") ?? fromText(command.input),
  "runuser flock script vagrant": (command) => flagValue(command, "-c --command"),
  npx(command) {
    // After the package's name, `-c` is the package's own, as in `npx jest -c jest.config.js`.
    const options = readOptions(command.args, { valued: "-c --call -p --package -w --workspace", stopAtOperand: true });
    const [script] = options.values("-c", "--call");
    return script && joined([script], command);
  },
  sudo: ({ args, input }) => (readOptions(args).has("-s", "-i") ? fromText(input) : undefined),
  env: (command) => (command.args[0]?.text === "-S" ? joined(command.args.slice(1), command) : undefined),
  tmux: (command) =>
    /^(new|split|run|send)/.test(command.args[0]?.text ?? "")
      ? eachOperand(command, "-s -t -n -c -x -y", 1)
      : undefined,
  concurrently: (command) => eachOperand(command, "-n --names -c --prefix-colors"),
  hyperfine: (command) => eachOperand(command, "-n --command-name -w --warmup -r --runs"),
  awk: awkShellOuts,
  "nix-shell": (command) => flagValue(command, "--run --command"),
  watch: (command) =>
    joined(readOptions(command.args, { valued: "-n --interval", stopAtOperand: true }).operands, command),
  fable: (command) => asSideline(flagValue(command, "--accept")),
  async git(command) {
    if (!command.args.some(({ text }) => GIT_MAY_LAUNCH.test(text))) return undefined;
    return asSideline(fromText((await import("./git-launches.ts")).launchedByGit(command)));
  },
};

/** The script that a command hands to a shell, as `bash -c`, `ssh` and `cmd /c` do. */
export async function launchedScript(command: Command, written: WrittenFiles): Promise<Script | undefined> {
  for (const names in LAUNCHERS) if (isNamed(command.program, names)) return LAUNCHERS[names]?.(command, written);
  return command.invoked.includes("/") ? fromFile(command.invoked, command.args, command, written) : undefined;
}

/** The commands that `find -exec` runs on what it finds. */
export function executedByFind(find: Command): Command[] {
  const commands: Command[] = [];
  let words: Word[] | undefined;
  for (const word of find.args) {
    if (!words) {
      if (/^-(exec|ok)(dir)?$/.test(word.text)) words = [];
    } else if (word.text === ";" || word.text === "+") {
      const inner = running(withMarkerFilled(words, "{}", find), find);
      if (inner) commands.push({ ...inner, decidesStatus: find.decidesStatus && word.text === "+", redirects: [] });
      words = undefined;
    } else {
      words.push(word);
    }
  }
  return commands;
}

function shellScript(command: Command, written: WrittenFiles): Script | undefined {
  const options = readOptions(command.args, { valued: "-o -O --rcfile", stopAtOperand: true });
  if (options.has("-n", "--help", "--version")) return undefined;
  const [first, ...rest] = options.operands;
  const shellOptions = texts(command.args.slice(0, command.args.length - options.operands.length));
  let script: Script | undefined;
  if (options.has("-c")) script = first && { ...joined([first], command), name: rest[0], positional: rest.slice(1) };
  else if (options.has("-s")) script = fromText(command.input, options.operands);
  else if (first && first.text !== "-" && first.text !== "/dev/stdin")
    script = fromFile(first.text, rest, command, written);
  else script = fromText(command.input, rest);
  return script && { ...script, shellOptions };
}

function joined(words: readonly Word[], { pipedFrom, input }: Command): Script {
  const unknownSource = words.find((word) => word.outputOf)?.outputOf;
  return { dialect: "bash", text: texts(words).join(" "), unknownSource, stdin: { pipedFrom, input } };
}

function flagValue(command: Command, valued: string): Script | undefined {
  const [value] = readOptions(command.args, { valued }).values(...valued.split(" "));
  return value && joined([value], command);
}

/** For programs that take several commands, each as one argument. */
function eachOperand({ args }: Command, valued: string, skip: number = 0): Script | undefined {
  const operands = texts(readOptions(args, { valued }).operands.slice(skip));
  return asSideline(fromText(operands.map((text) => `(${text}\n)`).join("\n")));
}

async function awkShellOuts({ args }: Command): Promise<Script | undefined> {
  const text = texts(args).find((arg) => arg.includes("system("));
  return text === undefined ? undefined : shellOutsOf({ language: "other", text });
}

async function shellOutsOf(code: InlineCode): Promise<Script | undefined> {
  return asSideline(fromText((await import("./inline/shell-outs.ts")).shellOuts(code)));
}

function inDialect(dialect: Dialect, text: string | undefined): Script | undefined {
  return text === undefined ? undefined : { dialect, text };
}

function asSideline(script: Script | undefined): Script | undefined {
  return script && { ...script, isSideline: true };
}

function fromText(text: string | undefined, positional: readonly Word[] = []): Script | undefined {
  return text === undefined ? undefined : { dialect: "bash", text, positional };
}

function fromFile(path: string, args: readonly Word[], command: Command, written: WrittenFiles): Script | undefined {
  const text = written.get(resolvePath(command.cwd, path) ?? "");
  const isOtherLanguage = text?.startsWith("#!") && !/^#!.*sh\b/.test(text);
  return isOtherLanguage ? undefined : fromText(text, args);
}
