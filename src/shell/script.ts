import type { Command, Dialect, Surroundings, Word } from "./command.ts";

/** Text that a shell is about to run. */
export interface Script {
  readonly dialect: Dialect;
  readonly text: string;
  /** `$0`. */
  readonly name?: Word;
  /** `$1` and onwards. */
  readonly positional?: readonly Word[];
  /** The flags that the shell was started with, such as `-e`. */
  readonly shellOptions?: readonly string[];
  readonly stdin?: Pick<Command, "pipedFrom" | "input">;
  /** The command behind any `UNKNOWN` in the text. */
  readonly unknownSource?: Command;
  /** The program that runs it has other work too, and an exit status of its own. */
  readonly isSideline?: boolean;
}

/** Where a script starts. */
export interface ScriptStart {
  readonly surroundings: Surroundings;
  readonly cwd: string | undefined;
  readonly place: Command["place"];
  readonly budget: Budget;
  readonly depth: number;
}
/** What one reading may cost. docs/guard.md states the same figures. */
export const LIMITS = {
  bytes: 1024 * 1024,
  depth: 64,
  commands: 10_000,
  words: 100_000,
  characters: 8 * 1024 * 1024,
} as const;

type Resource = "commands" | "words" | "characters";

/** Ends a reading that is past a limit. The message finishes the sentence "The command …". */
export class PastLimit extends Error {}

/** Shared by a text and every script nested in it. */
export class Budget {
  private readonly spent: Record<Resource, number> = { commands: 0, words: 0, characters: 0 };

  spend(resource: Resource, amount: number): void {
    this.spent[resource] += amount;
    if (this.spent[resource] > LIMITS[resource]) {
      throw new PastLimit(`expands to more than ${LIMITS[resource]} ${resource}`);
    }
  }
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.depth) throw new PastLimit(`is nested more than ${LIMITS.depth} levels deep`);
}
