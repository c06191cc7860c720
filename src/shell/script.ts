import type { Command, Dialect, Surroundings, Word } from "./command.ts";
import type { Budget } from "./limits.ts";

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
