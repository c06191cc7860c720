import { type Command, texts, type Word } from "../../shell/command.ts";
import { readGitCall } from "../../shell/git-call.ts";
import { readOptions } from "../../shell/options.ts";
import { nameOf, repositoryRoot } from "../../shell/paths.ts";
import { fitsWildcard } from "../../shell/wildcard.ts";
import { nulFields } from "../../system/git.ts";
import type { DiskState } from "./disk-state.ts";

const VALUED = "-e --include --exclude --exclude-dir -g --glob";
/** With any other option, what the search finds is not known. */
const KNOWN_FLAG =
  /^(-[rRlLiwvEFPIsZz0eg]+|--|--(null|recursive|files(-with-matches|-without-match)?|(include|exclude|exclude-dir|glob)(=.*)?))$/;
const SAME_IN_GIT = ["-i", "-w", "-v", "-E", "-F", "-P", "-I"];
/** Nothing in it can be lost, and searching it would use up the time. */
const NOT_DEPENDENCIES = ":(exclude,glob)**/node_modules/**";

/** The files that `grep -l`, `rg -l` or `git grep -l` lists. git repeats the search, since it can be given a time limit. */
export function filesFoundByText(
  command: Command,
  pathsOf: (word: Word) => string[],
  disk: DiskState,
): string[] | undefined {
  const { program, cwd } = command;
  const call = program === "git" ? readGitCall(command) : undefined;
  const isSearch = call ? call.subcommand === "grep" && call.directory.length === 0 : /^(e?grep|rg)$/.test(program);
  const args = call?.args ?? command.args;
  if (!isSearch || args.some(({ text }) => text.startsWith("-") && !KNOWN_FLAG.test(text))) return undefined;
  const options = readOptions(args, { valued: VALUED });
  const listsOthers = options.has("--files-without-match") || (program !== "rg" && options.has("-L"));
  const root = cwd && repositoryRoot(cwd);
  if (!root || !(listsOthers || options.has("-l", "--files-with-matches", "--files"))) return undefined;

  const operands = [...options.operands];
  const patterns = options.has("--files")
    ? [""]
    : texts(options.has("-e") ? options.values("-e") : operands.splice(0, 1));
  const paths = operands.length > 0 ? operands.flatMap(pathsOf) : ["."];
  if (paths.length === 0) return [];
  const question = [
    ...["grep", "-z", "--no-color", "--no-full-name", "--no-recurse-submodules", listsOthers ? "-L" : "-l"],
    ...(call ? [] : ["--untracked", program === "rg" ? "--exclude-standard" : "--no-exclude-standard"]),
    program === "rg" || program === "egrep" ? "-E" : "-G",
    ...SAME_IN_GIT.filter((flag) => options.has(flag)),
    ...patterns.flatMap((pattern) => ["-e", pattern]),
    ...["--", ...paths, NOT_DEPENDENCIES],
  ];
  const globs = texts(options.values("-g", "--glob"));
  const wanted = [...texts(options.values("--include")), ...globs.filter((glob) => !glob.startsWith("!"))];
  const unwanted = [
    ...texts(options.values("--exclude", "--exclude-dir")),
    ...globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
  ];
  return nulFields(disk.repository(root).ask(question, cwd) ?? "")
    .filter((path) => wanted.length === 0 || fitsAny(wanted, [path, nameOf(path)]))
    .filter((path) => !fitsAny(unwanted, [path, ...path.split("/")]));
}

function fitsAny(globs: readonly string[], names: readonly string[]): boolean {
  return globs.some((glob) => names.some((name) => fitsWildcard(glob, name)));
}
