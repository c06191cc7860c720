export type Dialect = "bash" | "powershell" | "cmd";

/** One argument after expansion and quote removal. */
export interface Word {
  readonly text: string;
  /** Holds wildcards that are live, not quoted. The reader leaves matching them to whoever needs the paths. */
  readonly glob?: boolean;
  /** Part of the value is only known at run time; `UNKNOWN` stands in its place in `text`. */
  readonly unresolved?: boolean;
  /** Variables with no known value, read as empty. */
  readonly assumedEmpty?: readonly string[];
  /** The command whose output `UNKNOWN` stands for: a substitution, or what feeds `xargs` or a loop. */
  readonly outputOf?: Command;
  /** `UNKNOWN` is a substitution, which is empty when its command fails. */
  readonly mayBeEmpty?: boolean;
}

/** Stands in a word's text for a value that cannot be known without running something. */
export const UNKNOWN = "\uFFFC";

export interface Redirect {
  readonly mode: "read" | "write" | "append";
  readonly target: Word;
}

/** One program run, with wrappers such as `sudo`, `env` and `bash -c` already taken off. */
export interface Command {
  readonly dialect: Dialect;
  /** Without folder or `.exe`. In PowerShell and cmd it is lower case, with aliases resolved (`remove-item`). */
  readonly program: string;
  /** The program as it was written, such as `./scripts/backup.sh`. */
  readonly invoked: string;
  readonly args: readonly Word[];
  /** Undefined after a `cd` to a place that cannot be known. */
  readonly cwd: string | undefined;
  /** Variables with no known value that were read as empty on the way to `cwd`. */
  readonly cwdAssumedEmpty?: readonly string[];
  /** The missing folder that an earlier `cd` fails to enter, which leaves the command in `cwd`. */
  readonly missedFolder?: string;
  readonly redirects: readonly Redirect[];
  /** The command whose output is piped into this one. */
  readonly pipedFrom?: Command;
  /** Literal text on standard input, from a heredoc or a here-string. */
  readonly input?: string;
  /** The wrappers that were taken off, outermost first. */
  readonly wrappers: readonly string[];
  /** The innermost of those wrappers, with its own arguments. */
  readonly wrappedBy?: Command;
  /** Paths of a command under `ssh` or a container exec are not on this disk. */
  readonly place: "local" | "remote" | "container";
  /** Whether its failure would fail the whole text; false behind a pipe, `|| true`, `; echo`, `!` or `&`. */
  readonly decidesStatus: boolean;
  readonly background: boolean;
  /** Environment variables that the text itself sets for it, as in `RAILS_ENV=test rails db:reset`. */
  readonly env?: Readonly<Record<string, string>>;
  /** Runs only if the command before it failed, as after `||`. */
  readonly afterFailure?: boolean;
  /** A test can skip it while the text succeeds: in an `if` or a `case`, or in `[ -f x ] && this; …`. */
  readonly inBranch?: boolean;
  /** It is in a loop whose tests pick among the items, so it may not run for each of them. */
  readonly maySkipItems?: boolean;
  /** A function that starts copies of itself without end: a fork bomb. */
  readonly forksItself?: boolean;
}

export interface Surroundings {
  readonly cwd: string;
  readonly home: string | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export interface Reading {
  /** In the order they would run. */
  readonly commands: readonly Command[];
  /** Why the text was not read in full: it is past a size, depth or expansion limit. */
  readonly unreadable?: string;
}

export function literal(text: string): Word {
  return { text };
}

export function unknownWord(outputOf?: Command): Word {
  return { text: UNKNOWN, unresolved: true, outputOf };
}

/** The position of the last slash of either kind, or -1. */
export function lastSeparator(path: string): number {
  return Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));
}

/** `/usr/bin/git` and `C:\Git\Git.EXE` are both `git`. */
export function programName(invoked: string): string {
  const name = invoked.slice(lastSeparator(invoked) + 1);
  return /\.(exe|cmd|com)$/i.test(name) ? name.slice(0, -4).toLowerCase() : name;
}

export function texts(words: readonly Word[]): string[] {
  return words.map((word) => word.text);
}
