import type { Command, Word } from "../../../shell/command.ts";
import { readOptions } from "../../../shell/options.ts";

export interface GitCall {
  readonly subcommand: string;
  readonly args: readonly Word[];
  readonly directory: readonly Word[];
}

export function readGitCall(command: Command): GitCall {
  const options = readOptions(command.args, { valued: "-C -c --git-dir --work-tree --namespace", stopAtOperand: true });
  const [subcommand, ...args] = options.operands;
  return { subcommand: subcommand?.text ?? "", args, directory: options.values("-C", "--work-tree") };
}
