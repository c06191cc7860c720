import type { Command, Word } from "./command.ts";
import { readOptions } from "./options.ts";

export interface GitCall {
  readonly subcommand: string;
  readonly args: readonly Word[];
  readonly directory: readonly Word[];
  /** The `name=value` of each `-c`. */
  readonly settings: readonly Word[];
}

export function readGitCall(command: Command): GitCall {
  const options = readOptions(command.args, { valued: "-C -c --git-dir --work-tree --namespace", stopAtOperand: true });
  const [subcommand, ...args] = options.operands;
  return {
    subcommand: subcommand?.text ?? "",
    args,
    directory: options.values("-C", "--work-tree"),
    settings: options.values("-c"),
  };
}
