import { didYouMean, oneLine } from "../system/wording.ts";
import { allCommands, type Command } from "./kit/command.ts";
import { rootCommand } from "./root.ts";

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
export async function describeUnknown(word: string | undefined, group: Command): Promise<string> {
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
