import { writesSince } from "../checks/receipts/written.ts";
import type { Step } from "../programs/effect.ts";
import { effectsOf } from "../programs/index.ts";
import type { Journal } from "../project/state/journal.ts";
import { type Command, type Dialect, programName, texts, UNKNOWN } from "../shell/command.ts";
import { resolved, resolvePath, tidyPath } from "../shell/paths.ts";
import { isNamed, POSIX_SHELLS, READ_INTERPRETERS } from "../shell/program-names.ts";
import { readCommands } from "../shell/read.ts";
import { edits } from "../snapshots/edits.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { homeDirectory } from "../system/paths.ts";
import { shellQuote } from "../system/shell.ts";

const LARGEST_SCRIPT = 256 * 1024;

/** A line that does what running the script does. */
function asInline(
  text: string,
  name: string,
  { program, invoked, args }: Command,
): [line: string, Dialect] | undefined {
  if (/\.ps1$/i.test(name)) return [text, "powershell"];
  const [, named = name.endsWith(".py") ? "python" : "sh"] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(text) ?? [];
  const runner = invoked === name ? programName(named) : program;
  if (isNamed(runner, READ_INTERPRETERS)) return [`${runner} - <<< ${shellQuote(text)}`, "bash"];
  if (!isNamed(runner, `${POSIX_SHELLS} source .`)) return undefined;
  const words = texts(args);
  return [
    `bash -c ${[text, name, ...words.slice(invoked === name ? 0 : words.indexOf(name) + 1)].map(shellQuote).join(" ")}`,
    "bash",
  ];
}

/** The commands in a script that the session has written. One that cannot be read has none. */
export async function stepsInScript(name: string, runner: Command, journal: Journal): Promise<Step[]> {
  const path = resolved(resolvePath(runner.cwd, name) ?? "");
  const stats = statOf(path);
  const isWritten = writesSince(journal, 0).some((write) => tidyPath(write.path) === path);
  const text = isWritten && stats?.isFile() && stats.size <= LARGEST_SCRIPT ? readTextFile(path)?.text : undefined;
  const inline = text === undefined ? undefined : asInline(text, name, runner);
  if (!inline) return [];
  const surroundings = { cwd: runner.cwd ?? UNKNOWN, home: homeDirectory(), env: { ...process.env, ...runner.env } };
  const { commands } = await readCommands(...inline, surroundings);
  // A script of the user's does not become the agent's word by one edit.
  const isOwn = journal.since(edits, 0).find((edit) => tidyPath(edit.path) === path)?.created !== false;
  const steps: Step[] = [];
  for (const command of commands) {
    const isInOtherLanguage = [command.program, ...command.wrappers].some((each) => isNamed(each, READ_INTERPRETERS));
    const isSure = isOwn && !command.inBranch && !isInOtherLanguage;
    steps.push({ command, effects: await effectsOf(command), script: { name, isSure } });
  }
  return steps;
}
