import { basename, resolve } from "node:path";
import { type Command, texts } from "../shell/command.ts";
import { INTERPRETERS, isNamed } from "../shell/program-names.ts";
import type { Check } from "./check.ts";
import { readSelection } from "./selection.ts";
import { kindOfName, suiteOfName } from "./tasks.ts";
import { writesOf } from "./writes.ts";

const INLINE_FLAG = /^(?:-[cepr]|--eval|--print|eval)$/;
const VALUED_FLAG = /^(?:-[IWX]|-cp|--(?:import|require|loader|env-file))$/;
const TEST_FILE = /^(?:run[-_]?)?(?:tests?|specs?)(?:[-_.]|$)|[-_.](?:tests?|spec)(?:\.|$)/i;
const SERVES_TESTS = /[-_](?:harness|setup|fixtures?|data)\.sh$/;

const ASKS_FOR_TESTS = /^(?:tests?|specs?)$|\btest\w*\(/;
/** Beside these, `test` is the name of something that is made or shown. */
const RUNS_NOTHING = /^(?:add|install|new|create|generate|help|logs?|view|show|cat|tail)$/;

/** The code that a command runs. `suite`: whatever tests a tool may find. */
export type RunCode =
  { readonly file: string } | { readonly module: string } | { readonly inline: string } | { readonly suite: true };

export function isInterpreter(program: string): boolean {
  return isNamed(program.toLowerCase(), INTERPRETERS);
}

function interpreted(command: Command, cwd: string): RunCode | undefined {
  const args = texts(command.args);
  for (const [at, word] of args.entries()) {
    const next = args[at + 1] ?? "";
    if (INLINE_FLAG.test(word)) return { inline: next };
    if (word === "-m") return { module: next };
    // `perl -pi -e` and its like edit files.
    if (/^-[a-z]*i/.test(word) && /^(?:perl|ruby)$/.test(command.program)) return undefined;
    if (word.startsWith("-") || word === "run" || VALUED_FLAG.test(args[at - 1] ?? "")) continue;
    return /[./\\]/.test(word) ? { file: resolve(cwd, word) } : undefined;
  }
  return command.input === undefined ? undefined : { inline: command.input };
}

/** What follows the word `test` in a command that may be asking for tests, such as `lake test` or `julia -e 'Pkg.test()'`. */
export function testArguments(command: Command): string[] | undefined {
  const words = texts(command.args);
  const at = words.findIndex((word) => ASKS_FOR_TESTS.test(word));
  if (at < 0 || words.some((word) => RUNS_NOTHING.test(word))) return undefined;
  // What is known to leave other files alone, as `grep` and `cp` do, runs no tests.
  return writesOf(command, undefined).unnamed ? words.slice(at + 1) : undefined;
}

export function programOf(command: Command): RunCode | undefined {
  const { cwd, invoked, program, wrappers } = command;
  if (cwd === undefined || command.place !== "local") return undefined;
  if (isInterpreter(program)) return interpreted(command, cwd);
  if (/[/\\]/.test(invoked) && !/^\/(?:usr|bin|sbin|opt\/homebrew)\/|node_modules/.test(invoked)) {
    return { file: resolve(cwd, invoked.replaceAll("\\", "/")) };
  }
  const wrapper = wrappers.at(-1) ?? "";
  if (/\.(?:py|sh|ps1|bat|cmd)$/i.test(invoked)) return { file: resolve(cwd, invoked) };
  if (/^py/.test(wrapper)) return { module: invoked };
  return testArguments(command) && { suite: true };
}

/** A script whose name says that it is a check, such as `scripts/test.sh` or `test_parser.py`. */
export function namedScriptCheck(file: string, command: Command): Check | undefined {
  const name = basename(file);
  const stem = name.replace(/\.\w+$/, "");
  const isPlain = suiteOfName(stem).length === 0;
  const kind = isPlain ? kindOfName(stem) : TEST_FILE.test(name) && !SERVES_TESTS.test(name) ? "test" : undefined;
  if (!kind) return undefined;
  const args = texts(command.args);
  const own = args.slice(args.findIndex((word) => basename(word) === name) + 1);
  const selection = readSelection(own);
  // A build for trying things out, such as `/tmp/app-test status`, is the program and not its tests.
  if (!isPlain && /^[^.]*(?:\.exe)?$/.test(name) && own.some((word) => !word.startsWith("-"))) return undefined;
  return { kind, targets: isPlain ? selection.targets : [name], filters: selection.filters };
}
