import type { Function as FunctionNode } from "unbash";
import { type Command, literal, type Redirect, type Surroundings, unknownWord, type Word } from "../command.ts";
import type { Budget } from "../script.ts";

/** What a shell remembers from one command to the next. A subshell works on a copy. */
export interface Shell {
  cwd: string | undefined;
  cwdAssumedEmpty?: readonly string[];
  /** Where the shell still is if the `cd` just read fails, as it will when its folder is missing. */
  strandedAt?: string;
  missedFolder?: string;
  previousCwd?: string;
  folderStack: (string | undefined)[];
  /** Every variable is an array, most of one element. An empty array is a variable that was unset. */
  variables: Map<string, readonly Word[]>;
  /** For a value in `variables` that depends on the branch taken, what the other branches assign. */
  readonly otherValues: Map<readonly Word[], readonly (readonly Word[])[]>;
  exported: Set<string>;
  positional: readonly Word[];
  functions: Map<string, FunctionNode["body"]>;
  /** Of `set -o`: errexit, nounset, pipefail. */
  options: Set<string>;
  traps: Set<string>;
}

/** Where in the text the reader stands. */
export interface Context {
  readonly shell: Shell;
  readonly surroundings: Surroundings;
  readonly place: Command["place"];
  readonly budget: Budget;
  readonly commands: Command[];
  /** The command behind an `UNKNOWN` that was already in the text when it reached this shell. */
  readonly unknownSource: Command | undefined;
  readonly depth: number;
  readonly calling: readonly string[];
  readonly status: Status;
  readonly stdin: Pick<Command, "pipedFrom" | "input">;
  readonly redirects: readonly Redirect[];
  readonly background: boolean;
  readonly afterFailure: boolean;
  readonly inBranch?: boolean;
  readonly maySkipItems?: boolean;
  /** In a function, the values that its `local` variables hide. */
  readonly hidden?: Map<string, readonly Word[] | undefined>;
}

/** The routes by which a failure here can become the failure of the whole text. */
interface Status {
  readonly passedOn: boolean;
  /** False in conditions and before `&&` or `||`, where bash ignores `set -e`. */
  readonly errexitApplies: boolean;
  /** Whether this shell's own exit status counts. */
  readonly exitCounts: boolean;
}

export const MASKED: Status = { passedOn: false, errexitApplies: false, exitCounts: false };

/** Bash sets these itself, so they are never empty even though the environment lacks them. */
const SET_BY_BASH = /^([$!?#0_-]|S?RANDOM|E?UID|USER|LOGNAME|HOSTNAME|OSTYPE|SECONDS|LINENO|PPID|EPOCH\w+|BASH\w*)$/;

export function decidesStatus({ status, shell }: Context): boolean {
  return status.passedOn || (status.errexitApplies && status.exitCounts && shell.options.has("errexit"));
}

/** Takes back a `cd` that fails, once the commands that depend on its success are past. */
export function failPendingCd(shell: Shell): void {
  if (shell.strandedAt === undefined) return;
  shell.missedFolder = shell.cwd;
  shell.cwd = shell.strandedAt;
}

export function inSubshell(context: Context, counts: boolean): Context {
  const { shell } = context;
  context.budget.spend("characters", shell.variables.size + shell.functions.size + shell.folderStack.length);
  return {
    ...context,
    status: { passedOn: counts, exitCounts: counts, errexitApplies: context.status.errexitApplies },
    shell: {
      ...shell,
      folderStack: [...shell.folderStack],
      variables: new Map(shell.variables),
      exported: new Set(shell.exported),
      functions: new Map(shell.functions),
      options: new Set(shell.options),
      traps: new Set(),
    },
  };
}

/** Undefined for a variable that neither the text nor the environment mentions. */
export function lookUp(name: string, { shell, surroundings }: Context): readonly Word[] | undefined {
  if (name === "@" || name === "*") return shell.positional;
  if (/^[1-9]\d*$/.test(name)) return shell.positional.slice(Number(name) - 1, Number(name));
  const assigned = shell.variables.get(name);
  if (assigned) return assigned;
  if (name === "PWD") return [shell.cwd === undefined ? unknownWord() : literal(shell.cwd)];
  if (name === "OLDPWD") return [shell.previousCwd === undefined ? unknownWord() : literal(shell.previousCwd)];
  const inherited = name === "HOME" ? surroundings.home : surroundings.env[name];
  if (typeof inherited === "string") return [literal(inherited)];
  return SET_BY_BASH.test(name) ? [unknownWord()] : undefined;
}
