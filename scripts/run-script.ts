import type { Command } from "../src/cli/kit/command.ts";
import { renderHelp } from "../src/cli/kit/help.ts";
import { print, talk } from "../src/cli/kit/output.ts";
import { asksForHelp, parseInput } from "../src/cli/kit/parse.ts";
import { Failure, UsageError } from "../src/system/errors.ts";

/** Runs `bun run NAME` with the flag checking, help and exit codes of fable's own commands. */
export async function runScript(name: string, command: Command): Promise<void> {
  const args = process.argv.slice(2);
  try {
    if (asksForHelp(args, command)) {
      print((await renderHelp([name], command)).replaceAll(`fable ${name}`, `bun run ${name}`));
    } else process.exitCode = await command.run(parseInput(args, command));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    talk.error(error.message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
