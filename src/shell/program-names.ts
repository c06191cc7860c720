import { endOfRun, isLetter, isListed } from "../system/characters.ts";

// Lists of names are separated by spaces, and a closing `*` stands for any ending.

/** The words that the bash reader itself gives a meaning. */
export const SHELL_WORDS =
  "alias break builtin case continue coproc declare do done elif else esac eval exit fi for function if in let local mapfile read readarray readonly return select set shift then trap typeset unset until while";
export const PYTHON = "python python2* python3* py pypy pypy3";
export const POSIX_SHELLS = "sh bash zsh dash ksh ash fish";
/** The interpreters whose code fable reads, for the files that it deletes and the commands and queries that it runs. */
export const READ_INTERPRETERS = `${PYTHON} node nodejs bun deno tsx ts-node ruby perl php`;
export const INTERPRETERS = `${READ_INTERPRETERS} ${POSIX_SHELLS} pwsh powershell lua luajit rscript julia elixir java dart swift groovy`;

export function isNamed(program: string, names: string): boolean {
  if (isListed(program, names)) return true;
  for (let star = names.indexOf("*"); star >= 0; star = names.indexOf("*", star + 1))
    if (program.startsWith(names.slice(names.lastIndexOf(" ", star) + 1, star))) return true;
  return false;
}

/** A program's name without folder, up to the first character that is no letter: `python` for `bin/Python3.12`. */
export function stemOf(program: string): string {
  const name = program.slice(program.lastIndexOf("/") + 1);
  return name.slice(0, endOfRun(name, 0, isLetter)).toLowerCase();
}
