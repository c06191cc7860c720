import { asksForHelp, markText } from "../src/cli/kit/arguments.ts";
import { type Command, runCommand } from "../src/cli/kit/command.ts";
import { renderHelp } from "../src/cli/kit/help.ts";
import { print, talk } from "../src/cli/kit/output.ts";
import { Failure, UsageError } from "../src/system/errors.ts";

/** Runs `bun run NAME` with the flag checking, help and exit codes of fable's own commands. */
export async function runScript(name: string, command: Command): Promise<void> {
  const words = markText(process.argv.slice(2), command.args);
  try {
    if (asksForHelp(words)) print(await renderHelp(`bun run ${name}`, command));
    else await runCommand(command, words, command.args);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    talk.error(error.message);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
