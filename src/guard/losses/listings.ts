import type { Search } from "../../programs/effect.ts";
import { fdSearches } from "../../programs/fd.ts";
import { searchesOf } from "../../programs/find.ts";
import { type Command, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { readGitCall } from "../../shell/git-call.ts";
import { readOptions } from "../../shell/options.ts";
import { pathOf, repositoryRoot, resolvePath } from "../../shell/paths.ts";
import { printedText } from "../../shell/printed.ts";
import { isFolder } from "../../system/files.ts";
import { entriesOf, matchPaths, searched } from "./disk.ts";
import type { DiskState } from "./disk-state.ts";
import { filtered } from "./line-filters.ts";
import { filesFoundByText } from "./text-searches.ts";

/** The only options with which the guard repeats a git listing: none of them writes or runs anything. */
const LISTING_FLAG =
  /^(-[zomdciarvsl]+|--(others|modified|cached|deleted|ignored|directory|exclude-standard|name-only|staged|porcelain|short|list|all|(no-)?merged|no-color)|--(format|diff-filter|sort|exclude|merged|no-merged)=(?!.*signature).*)$/;
const LONGEST_PIPELINE = 12;

/** The values that a word takes when its unknown part is the output of a listing that the guard can work out. */
export function possibleWords(word: Word, disk: DiskState, depth: number = 0): Word[] | undefined {
  if (!word.unresolved) return [word];
  const lines = word.outputOf && listedBy(word.outputOf, disk, depth);
  return lines?.map((line) => ({ text: word.text.replaceAll(UNKNOWN, () => line.trim()), glob: word.glob }));
}

function listedBy(command: Command, disk: DiskState, depth: number): string[] | undefined {
  if (command.place !== "local" || command.cwd === undefined || depth > LONGEST_PIPELINE) return undefined;
  const printed = printedText(command);
  if (printed !== undefined) {
    const words = printed.split(/[\s\0]+/).filter(Boolean);
    if (printed.includes(UNKNOWN)) return undefined;
    return command.args.some(({ glob }) => glob)
      ? words.flatMap((text) => matched({ text, glob: true }, command))
      : words;
  }
  if (command.program === "ls") return listedByLs(command);
  if (command.program === "find") return listedBySearch(searchesOf(command), command);
  if (/^fd(find)?$/.test(command.program)) return listedBySearch(fdSearches(command.args), command);
  const pathsOf = (word: Word): string[] =>
    (possibleWords(word, disk, depth + 1) ?? []).flatMap((each) => matched(each, command));
  const found = filesFoundByText(command, pathsOf, disk);
  if (found) return found;
  if (command.program === "git") return listedByGit(command, command.cwd, disk);
  const input = command.pipedFrom && listedBy(command.pipedFrom, disk, depth + 1);
  return input && filtered(input, command);
}

/** As the shell would spell them: with the folders before the first wildcard, and a closing slash, as in the word. */
export function matched(word: Word, command: Command): string[] {
  const path = pathOf(word, command);
  if (path === undefined) return [];
  const slash = word.text.endsWith("/") ? "/" : "";
  if (!word.glob) return slash && !isFolder(path) ? [] : [word.text];
  const start = /^[^*?[(]*\//.exec(word.text)?.[0] ?? "";
  const folder = resolvePath(command.cwd, start)?.replace(/\/$/, "");
  return matchPaths(path, false)
    .filter((found) => !slash || isFolder(found))
    .map((found) => found.replace(`${folder}/`, () => start) + slash);
}

function listedByLs(command: Command): string[] | undefined {
  const options = readOptions(command.args);
  if (options.has("-l", "-R", "-I", "--ignore")) return undefined;
  const operands = options.operands.length > 0 ? options.operands : [{ text: "." }];
  return operands
    .flatMap((word) => matched(word, command))
    .flatMap((path) => {
      const folder = resolvePath(command.cwd, path) ?? path;
      if (options.has("-d") || !isFolder(folder)) return [path];
      return entriesOf(folder)
        .filter(({ name }) => !name.startsWith(".") || options.has("-a", "-A"))
        .map((entry) => (entry.isDirectory() && options.has("-p", "-F") ? `${entry.name}/` : entry.name));
    });
}

function listedBySearch(searches: readonly { target: Word; search: Search }[], command: Command): string[] | undefined {
  if (searches.some(({ search }) => search.isInDoubt)) return undefined;
  return searches.flatMap(({ target, search }) =>
    (target.glob ? matched(target, command) : [target.text]).flatMap((start) =>
      [...searched(resolvePath(command.cwd, start) ?? start, search, false)].map(({ relative }) =>
        relative ? `${start.replace(/\/$/, "")}/${relative}` : start,
      ),
    ),
  );
}

function listedByGit(command: Command, cwd: string, disk: DiskState): string[] | undefined {
  const { subcommand, args, directory } = readGitCall(command);
  const words = texts(args);
  const root = repositoryRoot(cwd);
  const isListing =
    /^(ls-files|for-each-ref|status|branch)$/.test(subcommand) ||
    (subcommand === "diff" && words.includes("--name-only"));
  const isSafe = words.every((word) => !word.startsWith("-") || word === "--" || LISTING_FLAG.test(word));
  // To `git branch`, these letters mean delete, move and copy, and to `git status`, a diff.
  const acts =
    /^(branch|status)$/.test(subcommand) &&
    words.some((word) => (subcommand === "branch" ? /^-\w*[dmc]/ : /^-\w*v/).test(word));
  if (!root || !isListing || !isSafe || acts || directory.length > 0) return undefined;
  const only = subcommand === "branch" ? ["--list", "--no-color"] : [];
  return disk
    .repository(root)
    .ask([subcommand, ...only, ...words], cwd)
    ?.split(/[\n\0]/)
    .filter(Boolean);
}
