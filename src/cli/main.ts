import { diskTrouble, errorCode, errorMessage, Failure, UsageError } from "../system/errors.ts";
import { VERSION } from "../system/self.ts";
import { didYouMean, oneLine } from "../system/wording.ts";
import type { CommandNode } from "./kit/command.ts";
import { print, talk } from "./kit/output.ts";
import { parseInput } from "./kit/parse.ts";
import { rootCommand } from "./root.ts";

async function helpFor(path: readonly string[], node: CommandNode): Promise<string> {
  return (await import("./kit/help.ts")).renderHelp(path, node);
}

/** Walks down to the command, leaving the words that led there in `path`. */
async function dispatch(node: CommandNode, args: readonly string[], path: string[]): Promise<number> {
  const [first, ...rest] = args;
  const load = "commands" in node && first && Object.hasOwn(node.commands, first) ? node.commands[first] : undefined;
  if (first && load) {
    path.push(first);
    return dispatch((await load()).default, rest, path);
  }
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const asksForHelp = ("commands" in node ? own.slice(0, 1) : own).some((word) => word === "--help" || word === "-h");
  if (asksForHelp || (first === undefined && path.length === 0)) {
    print(await helpFor(path, node));
    return 0;
  }
  if (!("commands" in node)) return node.run(parseInput(args, node));
  const names = Object.keys(node.commands);
  if (first === undefined) throw new UsageError(`Name one of: ${names.join(", ")}.`);
  const known = first.startsWith("-") ? ["--help", "--version"] : names;
  throw new UsageError(
    `Unknown ${first.startsWith("-") ? "flag" : "command"} "${oneLine(first)}".${didYouMean(first, known)}`,
  );
}

/** Only a fault of fable's own is shown with its stack. */
function describeError(error: unknown): string {
  const trouble = diskTrouble(error);
  if (trouble) return `Could not write, because ${trouble}. Mend that and try again.\n${errorMessage(error)}`;
  const expected = error instanceof Failure || errorCode(error) !== undefined;
  return !expected && error instanceof Error ? (error.stack ?? error.message) : errorMessage(error);
}

/** Runs a command line and returns its exit status: 0 fine, 1 a finding or failure, 2 wrong usage. */
export async function runCli(args: readonly string[]): Promise<number> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error) => errorCode(error) === "EPIPE" || talk.error(errorMessage(error)));
  if (args.length === 1 && (args[0] === "--version" || args[0] === "-v")) {
    print(VERSION);
    return 0;
  }
  const path: string[] = [];
  try {
    return await dispatch(rootCommand, args[0] === "help" ? [...args.slice(1), "--help"] : args, path);
  } catch (error) {
    talk.error(describeError(error));
    if (!(error instanceof UsageError)) return 1;
    talk.info(`See \`${["fable", ...path].join(" ")} --help\`.`);
    return 2;
  }
}
