import type { Config } from "../project/config/config.ts";
import { type Command, texts } from "../shell/command.ts";
import type { Check } from "./check.ts";
import { commandsOf, doesWork } from "./command-line.ts";
import { lineKey } from "./quick.ts";
import { recogniseCheck } from "./recognise.ts";
import { kindOfName } from "./tasks.ts";

/** A declared check that a command line ran in full. */
export interface DeclaredRun {
  readonly name: string;
  readonly line: string;
  readonly check: Check;
  /** The commands of the line that make it up. */
  readonly commands: readonly Command[];
}

/** What a declared check is, going by the runners in it, else by its name. One that says nothing counts as tests. */
export function declaredCheck(name: string, commands: readonly Command[]): Check {
  const checks = commands.flatMap((command) => recogniseCheck(command) ?? []).filter(({ kind }) => kind !== "run");
  const main = checks.find(({ kind }) => kind === "test") ?? checks[0];
  return main ?? { kind: kindOfName(name) ?? "test", targets: [], filters: [] };
}

/** The options by which a workspace's tools name a package. */
const LONG_FORMS = new Map([
  ["npm -w", "--workspace"],
  ["pnpm -F", "--filter"],
  ["cargo -p", "--package"],
]);

/** `bash check.sh` and `./check.sh` run the same thing, and so do `npm test` and `npm run test`. */
function plainWords({ program, args }: Command): string[] {
  const words = [program, ...texts(args)]
    .flatMap((word) => (/^--(?:workspace|filter|package)=/.test(word) ? word.split("=") : word))
    .map((word) => LONG_FORMS.get(`${program} ${word}`) ?? word.replace(/^\.\//, ""));
  if (/^(?:ba)?sh$/.test(program) && /^[^-]/.test(words[1] ?? ""))
    return [words[1]?.split("/").at(-1) ?? "", ...words.slice(2)];
  return /^(?:npm|pnpm|yarn)$/.test(program) ? words.filter((word) => word !== "run") : words;
}

/** Further arguments are welcome unless they narrow what is checked. */
function isRunOf(wanted: Command, ran: Command): boolean {
  if (ran.cwd !== wanted.cwd && ran.place === "local") return false;
  const [ranWords, wantedWords] = [plainWords(ran), plainWords(wanted)];
  if (ranWords[0] !== wantedWords[0] || !wantedWords.every((word) => ranWords.includes(word))) return false;
  if (ranWords.length === wantedWords.length) return true;
  const selection = (command: Command): string => {
    const check = recogniseCheck(command);
    return JSON.stringify(check && [check.kind, check.targets, check.filters]);
  };
  return recogniseCheck(wanted) !== undefined && selection(ran) === selection(wanted);
}

export async function declaredRuns(
  commands: readonly Command[],
  declared: Readonly<Record<string, string>>,
  root: string,
): Promise<DeclaredRun[]> {
  const runs: DeclaredRun[] = [];
  const programs = commands.filter(doesWork).map((command) => plainWords(command)[0] ?? "");
  for (const [name, line] of Object.entries(declared)) {
    // Most commands share no word with any declared check, and are spared the parsing.
    if (!programs.some((program) => line.includes(program))) continue;
    const all = (await commandsOf(line, root)).filter(doesWork);
    const wanted = all.filter((command) => command.decidesStatus || recogniseCheck(command));
    const matched = wanted.flatMap((each) => commands.findLast((ran) => isRunOf(each, ran)) ?? []);
    if (wanted.length > 0 && matched.length === wanted.length) {
      runs.push({ name, line, check: declaredCheck(name, all), commands: matched });
    }
  }
  return runs;
}

/** The name under which this very line is declared, if it is. */
export function declaredName(line: string, declared: Readonly<Record<string, string>>): string | undefined {
  return Object.entries(declared).find(([, each]) => lineKey(each) === lineKey(line))?.[0];
}

/** The declared checks that must pass when these files, given from the top of the working tree, have changed. */
export function requiredChecks({ gate }: Config, changed: readonly string[]): string[] {
  const hasChanged = (pattern: string): boolean => {
    // A folder stands for all that is in it.
    const glob = new Bun.Glob(`${pattern.replace(/^\.?\/|\/$/g, "")}{,/**}`);
    return changed.some((path) => glob.match(path));
  };
  const byPath = Object.entries(gate.paths).flatMap(([name, patterns]) => (patterns.some(hasChanged) ? name : []));
  return [...new Set([...gate.require, ...byPath])];
}
