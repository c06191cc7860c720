/** `list` is a text flag that may be repeated. A `number` is never negative. */
export type Flag = { readonly description: string; readonly short?: string } & (
  | { readonly type: "boolean" }
  | { readonly type: "string" | "list"; readonly value: string }
  | { readonly type: "number"; readonly value: string; readonly whole?: true; readonly minimum?: number }
  | { readonly type: "choice"; readonly choices: readonly string[] }
);

export type Flags = Readonly<Record<string, Flag>>;

type FlagValue<F extends Flag> = F extends { type: "boolean" }
  ? boolean
  : F extends { type: "list" }
    ? string[]
    : F extends { type: "number" }
      ? number | undefined
      : F extends { choices: readonly (infer Choice)[] }
        ? Choice | undefined
        : string | undefined;

interface Operand {
  /** In capitals, as help shows it. */
  readonly name: string;
  readonly description: string;
  readonly optional?: true;
  /** Takes all remaining words. Only the last operand can. */
  readonly many?: true;
  readonly choices?: readonly string[];
  /** Another program's command line: after its first bare word, flags that are not ours belong to it. */
  readonly isCommandLine?: true;
}

export interface Input<F extends Flags> {
  readonly flags: { readonly [K in keyof F]: FlagValue<F[K]> };
  /** Their number is already checked against the definition. */
  readonly operands: readonly string[];
  /** The words after `--`, for a command that declares `afterDashes`. Otherwise they are operands. */
  readonly afterDashes: readonly string[];
}

/** Help, completions and docs/commands.md all derive from this. */
export interface Command<F extends Flags = Flags> {
  readonly summary: string;
  /** Further sentences for help and the reference, such as what the exit status means. */
  readonly details?: string;
  readonly operands?: readonly Operand[];
  readonly afterDashes?: { readonly name: string; readonly description: string };
  readonly flags?: F;
  /** Whole command lines, each starting with `fable`. */
  readonly examples: readonly string[];
  /** Returns the exit status. Throw a `Failure` for 1 with a message, or a `UsageError` for 2. */
  run(input: Input<F>): number | Promise<number>;
}

export interface CommandGroup {
  readonly summary: string;
  readonly examples: readonly string[];
  readonly commands: Readonly<Record<string, () => Promise<{ readonly default: CommandNode }>>>;
}

export type CommandNode = Command | CommandGroup;

export function defineCommand<const F extends Flags = Record<never, Flag>>(command: Command<F>): Command {
  return command as Command;
}

/** For a few subcommands that share a file. */
export function defineGroup(summary: string, commands: Readonly<Record<string, Command>>): CommandGroup {
  const loaders = Object.entries(commands).map(([name, command]) => [name, async () => ({ default: command })]);
  const examples = Object.values(commands).flatMap((command) => command.examples.slice(0, 1));
  return { summary, examples, commands: Object.fromEntries(loaders) };
}

export const JSON_FLAG = { type: "boolean", description: "Print the result as JSON" } as const;

/** Every node below a group, depth first, with the words that lead to it. */
export async function allCommands(
  group: CommandGroup,
  path: readonly string[] = [],
): Promise<[string[], CommandNode][]> {
  const found: [string[], CommandNode][] = [];
  for (const [name, load] of Object.entries(group.commands)) {
    const node = (await load()).default;
    found.push([[...path, name], node]);
    if ("commands" in node) found.push(...(await allCommands(node, [...path, name])));
  }
  return found;
}
