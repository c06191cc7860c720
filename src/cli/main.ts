import { diskTrouble, errorCode, errorMessage, Failure, UsageError } from "../system/errors.ts";
import { VERSION } from "../system/self.ts";
import type { CommandNode } from "./kit/command.ts";
import { print, talk } from "./kit/output.ts";
import { asksForHelp, isHelpFlag, parseInput } from "./kit/parse.ts";
import { rootCommand } from "./root.ts";

/** Walks down to the command, leaving the words that led there in `path`. */
async function dispatch(node: CommandNode, args: readonly string[], path: string[]): Promise<number> {
  const [first, ...rest] = args;
  const load = "commands" in node && first && Object.hasOwn(node.commands, first) ? node.commands[first] : undefined;
  if (first && load) {
    path.push(first);
    return dispatch((await load()).default, rest, path);
  }
  if ("commands" in node ? isHelpFlag(first) : asksForHelp(args, node)) {
    print(await (await import("./kit/help.ts")).renderHelp(path, node));
    return 0;
  }
  if (!("commands" in node)) return node.run(parseInput(args, node));
  throw new UsageError(await (await import("./unknown-command.ts")).describeUnknown(first, node));
}

/** Only a fault of fable's own is shown with its stack. */
function describeError(error: unknown): string {
  const trouble = diskTrouble(error);
  if (trouble) return `Could not write, because ${trouble}. Mend that and try again.\n${errorMessage(error)}`;
  const expected = error instanceof Failure || errorCode(error) !== undefined;
  return !expected && error instanceof Error ? (error.stack ?? error.message) : errorMessage(error);
}

/** A reader such as `head` may close the pipe early. Any other result that did not arrive is a failure. */
function reportLostOutput(error: Error): void {
  if (errorCode(error) === "EPIPE") return;
  talk.error(`Could not write the output: ${diskTrouble(error) ?? errorMessage(error)}.`);
  // The error can arrive before or after the command has given its own status.
  process.on("exit", () => {
    process.exitCode ||= 1;
  });
}

/** Runs a command line and returns its exit status: 0 fine, 1 a finding or failure, 2 wrong usage. */
export async function runCli(args: readonly string[]): Promise<number> {
  // Without a listener, a closed pipe or terminal would count as a crash.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  process.stdout.once("error", reportLostOutput);
  if (args.length === 1 && (args[0] === "--version" || args[0] === "-v")) {
    print(VERSION);
    return 0;
  }
  const path: string[] = [];
  try {
    const [first = "help", ...rest] = args;
    return await dispatch(rootCommand, first === "help" ? [...rest, "--help"] : args, path);
  } catch (error) {
    talk.error(describeError(error));
    if (!(error instanceof UsageError)) return 1;
    talk.info(`See \`${["fable", ...path].join(" ")} --help\`.`);
    return 2;
  }
}
