import * as citty from "citty";
import { errorCode, errorMessage, UsageError } from "../../system/errors.ts";
import { type Args, checkFlags, readValues, type Values } from "./arguments.ts";

/** Help, completions and docs/commands.md all derive from this and the arguments. */
interface Meta extends citty.CommandMeta {
  readonly description: string;
  /** Further sentences for help and the reference, such as what the exit status means. */
  readonly details?: string;
  /** Whole command lines, each starting with `fable`. */
  readonly examples: readonly string[];
}

/** One of citty's commands. A group has `subCommands`, and no arguments. */
export interface Command extends Pick<citty.CommandDef, "run"> {
  readonly meta: Meta;
  readonly args: Args;
  readonly subCommands?: Readonly<Record<string, Command | (() => Promise<Command>)>>;
}

interface Definition<A extends Args> {
  readonly meta: Meta;
  readonly args?: A;
  /** Returns the exit status. Throw a `Failure` for 1 with a message, or a `UsageError` for 2. */
  run(context: { readonly args: Values<A> }): number | Promise<number>;
}

export function defineCommand<const A extends Args = Record<never, never>>(definition: Definition<A>): Command {
  const { meta, args = {} as A } = definition;
  return {
    meta,
    args,
    // citty drops what a subcommand returns.
    async run({ args: parsed, rawArgs }) {
      process.exitCode = await definition.run({ args: readValues(parsed, rawArgs, args) });
    },
  };
}

/** For a few subcommands that share a file. */
export function defineGroup(description: string, subCommands: Readonly<Record<string, Command>>): Command {
  const examples = Object.values(subCommands).flatMap(({ meta }) => meta.examples.slice(0, 1));
  return { meta: { description, examples }, args: {}, subCommands };
}

export const JSON_FLAG = { type: "boolean", description: "Print the result as JSON" } as const;

export async function subCommand({ subCommands = {} }: Command, name = ""): Promise<Command | undefined> {
  const found = Object.hasOwn(subCommands, name) ? subCommands[name] : undefined;
  return typeof found === "function" ? found() : found;
}

/** Every command below a group, depth first, with the words that lead to it. */
export async function allCommands(group: Command, path: readonly string[] = []): Promise<[string[], Command][]> {
  const found: [string[], Command][] = [];
  for (const name of Object.keys(group.subCommands ?? {})) {
    const command = await subCommand(group, name);
    if (command) found.push([[...path, name], command], ...(await allCommands(command, [...path, name])));
  }
  return found;
}

/** Has citty dispatch and parse a line whose text is marked. `args` are those of the command that it names. */
export async function runCommand(root: Command, rawArgs: string[], args: Args): Promise<void> {
  checkFlags(rawArgs, args);
  try {
    await citty.runCommand(root as citty.CommandDef, { rawArgs });
  } catch (error) {
    throw errorCode(error) === "EARG" ? new UsageError(errorMessage(error)) : error;
  }
}
