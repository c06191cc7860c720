import { basename } from "node:path";
import { type Command, texts } from "../shell/command.ts";
import type { Check } from "./check.ts";
import { isInterpreter, namedScriptCheck, programOf } from "./programs.ts";
import { type Runner, runnerNames, runnersNamed } from "./runners.ts";
import { readSelection } from "./selection.ts";
import { taskCheck, taskRunnerNames } from "./tasks.ts";

/** With one of these a runner describes, sets up or waits, and checks nothing. */
const IDLE_FLAG =
  /^(?:--?(?:version|help|list)|-h|--(?:collect-only|co|list-?tests|init|show-?config|print-config|fixtures|markers|clearCache|watch|watchAll|ui|show-only|setup-plan|notest|dry-run))$/i;
const IDLE_SUBCOMMAND = /^(?:help|version|init|list|watch|install|clean)$/;
/** Elsewhere `-v` asks for verbose output. */
const SHORT_VERSION = /^(?:tsc|eslint|jest|vitest|rspec|rubocop|webpack|make|mvnw?|gradlew?|gcc|g\+\+|clang|cc|rustc)$/;
const COMPILES_ONLY = /^(?:--no-run|-c|--build-only)$/;
/** These start the runner that their first operand names. */
const LAUNCHERS = "pnpm yarn bun c8 nyc coverage php valgrind xvfb-run fvm sail xcrun ddev lando spring".split(" ");
/** Code on the command line that calls a language's own runner. */
const INLINE_TESTS =
  /\b(?:testthat::test_\w+|test_(?:dir|file|local|check)|devtools::(?:test|check)\w*|rcmdcheck|tinytest::\w+|Pkg\.test|pytest\.main)\(/;

function isIdle(program: string, args: readonly string[]): boolean {
  if (args.length === 1 && (args[0] === "-v" ? SHORT_VERSION.test(program) : args[0] === "-V" && program !== "ctest"))
    return true;
  return args.some((word) => IDLE_FLAG.test(word)) || (program === "tsc" && args.includes("-w"));
}

/** The arguments that are left once the runner's own words are taken out, or undefined if it lacks one. */
function afterWords(program: string, { words }: Runner, args: readonly string[]): string[] | undefined {
  const rest = args.filter((word) => !word.startsWith("+"));
  for (const word of words) {
    const at = rest.indexOf(word);
    // A subcommand comes first, though options and their values may precede it.
    const leads = rest.slice(0, at).every((other, index) => other.startsWith("-") || rest[index - 1]?.startsWith("-"));
    if (at < 0 || !(leads || word.startsWith("-") || /^(?:xcodebuild|cmake)$/.test(program))) return undefined;
    rest.splice(at, 1);
  }
  return IDLE_SUBCOMMAND.test(rest[0] ?? "") && rest.length === 1 ? undefined : rest;
}

function runnerCheck(program: string, args: readonly string[]): Check | undefined {
  for (const runner of runnersNamed(program)) {
    const rest = afterWords(program, runner, args);
    if (!rest) continue;
    const { ecosystem } = runner;
    const compilesOnly = /^(?:rust|go)$/.test(ecosystem ?? "") && rest.some((word) => COMPILES_ONLY.test(word));
    const onlyMeasures = ecosystem === "go" && rest.some((word) => /^-bench(?:=|$)/.test(word));
    const kind = runner.kind !== "test" ? runner.kind : compilesOnly ? "build" : onlyMeasures ? "run" : "test";
    const tool = [program, ...runner.words.slice(0, 1)].join(" ");
    return { kind, tool, ecosystem, ...readSelection(kind === "run" ? [] : rest, ecosystem) };
  }
  return undefined;
}

function knownCheck(name: string, args: readonly string[]): Check | undefined {
  const program = name.toLowerCase().replace(/\.(?:bat|cmd|phar)$|(?<=[a-z+])-\d[\d.]*$/, "");
  const direct = runnerCheck(program, args);
  if (direct) return direct;
  const launches = LAUNCHERS.includes(program) || isInterpreter(program);
  const at = launches
    ? args.findIndex((word, index) => !word.startsWith("-") && word !== "run" && args[index - 1] !== "-W")
    : -1;
  if (at < 0) return taskCheck(program, args);
  const launched = basename(args[at] ?? "").replace(/(?<=^(?:jest|vitest|mocha|eslint))\.m?js$/, "");
  const rest = args.slice(at + 1);
  return runnerCheck(launched, rest) ?? taskCheck(launched, rest) ?? taskCheck(program, args);
}

/** Such as `Rscript -e 'testthat::test_file("tests/test-a.R")'`. */
function inlineCheck(code: string): Check | undefined {
  if (!INLINE_TESTS.test(code)) return undefined;
  const file = /test_file\(["']([^"']{1,200})/.exec(code)?.[1];
  const filter = /\bfilter ?= ?["']([^"']{1,200})/.exec(code)?.[1];
  return { kind: "test", targets: file ? [file] : [], filters: filter ? [`filter ${filter}`] : [] };
}

/** The check that a command is, going by its words alone. Running the project's own program is not known here. */
export function recogniseCheck(command: Command): Check | undefined {
  const args = texts(command.args);
  if (command.program === "") return undefined;
  // The reader takes `pdm run` off as a wrapper, but what follows it may be the name of a task.
  const wrapper = command.wrappers.at(-1) ?? "";
  const asTask = /^(?:pdm|hatch|pipenv|pixi)$/.test(wrapper)
    ? taskCheck(wrapper, [command.program, ...args])
    : undefined;
  const program = programOf(command);
  const check =
    knownCheck(command.program, args) ??
    asTask ??
    (program && "inline" in program && command.input === undefined ? inlineCheck(program.inline) : undefined) ??
    (program && "file" in program ? namedScriptCheck(program.file, command) : undefined);
  return check && (check.kind === "run" || !isIdle(command.program, args)) ? check : undefined;
}

/** Every program that can be a check. The quick path's list derives from it. */
export function checkProgramNames(): string[] {
  return [...runnerNames(), ...taskRunnerNames(), ...LAUNCHERS];
}
