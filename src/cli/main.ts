import { diskTrouble, errorCode, errorMessage, Failure, UsageError } from "../system/errors.ts";
import { VERSION } from "../system/self.ts";
import { didYouMean, oneLine } from "../system/wording.ts";
import { asksForHelp, markText } from "./kit/arguments.ts";
import { allCommands, type Command, runCommand, subCommand } from "./kit/command.ts";
import { renderHelp } from "./kit/help.ts";
import { print, talk } from "./kit/output.ts";
import { renderRootHelp, rootCommand } from "./root.ts";

/** The guard's denial names `fable allow CODE`, which looks like a command. */
const NOT_A_COMMAND =
  "`fable allow CODE` does nothing in a shell. The user types it as a prompt in Claude Code, where a hook reads it.";

/** A command of that very name further down, as `checkpoint save` is for `save`, beats a near spelling. */
async function suggestion(word: string, group: Command): Promise<string> {
  const deeper = (await allCommands(group)).map(([path]) => path).filter((path) => path[1] === word);
  if (deeper.length > 0) return ` Did you mean ${deeper.map((path) => `"${path.join(" ")}"`).join(" or ")}?`;
  return didYouMean(word, Object.keys(group.subCommands ?? {}));
}

/** What to say when a group is given no word, or one that names none of its commands. */
async function describeUnknown(word: string | undefined, group: Command): Promise<string> {
  const choices = `Name one of: ${Object.keys(group.subCommands ?? {}).join(", ")}.`;
  const isRoot = group === rootCommand;
  if (word === undefined) return choices;
  if (isRoot && word === "allow") return NOT_A_COMMAND;
  const ownFlags = isRoot ? ["--help", "--version"] : ["--help"];
  const nearFlag = didYouMean(
    `--${word.replace(/^-+/, "")}`,
    ownFlags.filter((flag) => flag !== word),
  );
  if (word.startsWith("-")) return `Unknown flag ${oneLine(word)}.${nearFlag || " Flags go after the command."}`;
  return `Unknown command "${oneLine(word)}".${(await suggestion(word, group)) || nearFlag || (isRoot ? "" : ` ${choices}`)}`;
}

/** The command that a line names, for its help and its flags. citty does not tell which one it is going to run. */
async function findCommand(words: readonly string[], command = rootCommand, depth = 0): Promise<[Command, string[]]> {
  const below = await subCommand(command, words[depth]);
  return below ? findCommand(words, below, depth + 1) : [command, words.slice(0, depth)];
}

/** Only a fault of fable's own is shown with its stack. */
function describeError(error: unknown): string {
  const trouble = diskTrouble(error);
  if (trouble) return `Could not write, because ${trouble}. Fix that and try again.\n${errorMessage(error)}`;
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

/** Runs a command line and sets the exit status: 0 fine, 1 a finding or failure, 2 wrong usage. */
export async function runCli(typed: readonly string[]): Promise<void> {
  // Without a listener, a closed pipe or terminal would count as a crash.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  process.stdout.once("error", reportLostOutput);
  if (typed.length === 1 && (typed[0] === "--version" || typed[0] === "-v")) return print(VERSION);
  const words = (typed[0] ?? "help") === "help" ? [...typed.slice(1), "--help"] : typed;
  const [command, path] = await findCommand(words);
  const name = ["fable", ...path].join(" ");
  const rest = markText(words.slice(path.length), command.args);
  try {
    // Help wins over any mistake in a command's arguments, but not over an unknown command.
    if (asksForHelp(command.subCommands ? rest.slice(0, 1) : rest))
      print(await (command === rootCommand ? renderRootHelp() : renderHelp(name, command)));
    else if (command.subCommands) throw new UsageError(await describeUnknown(words[path.length], command));
    else await runCommand(rootCommand, [...path, ...rest], command.args);
  } catch (error) {
    talk.error(describeError(error));
    if (error instanceof UsageError) talk.info(`See \`${name} --help\`.`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
