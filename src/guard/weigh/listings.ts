import { type Command, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { isFolder, repositoryRoot, resolvePath } from "../../shell/paths.ts";
import { printedText } from "../../shell/printed.ts";
import { fitsExpression, searchesOf } from "../programs/find.ts";
import { readGitCall } from "../programs/git/call.ts";
import { linesPassing } from "../programs/windows-listing.ts";
import { entriesOf, matchPaths, searched } from "./disk.ts";
import { pathOf, type Scene } from "./scene.ts";

/** The only options with which the guard repeats a git listing: none of them writes or runs anything. */
const LISTING_FLAG =
  /^(-[zomdciarvsl]+|--(others|modified|cached|deleted|ignored|directory|exclude-standard|name-only|staged|porcelain|short|list|all|(no-)?merged|no-color)|--(format|diff-filter|sort|exclude|merged|no-merged)=(?!.*signature).*)$/;
const LONGEST_PIPELINE = 12;

/** The values that a word takes when its unknown part is the output of a listing that the guard can work out. */
export function possibleWords(word: Word, scene: Scene): Word[] | undefined {
  if (!word.unresolved) return [word];
  const lines = word.outputOf && listedBy(word.outputOf, scene, 0);
  return lines?.map((line) => ({ text: word.text.replaceAll(UNKNOWN, () => line.trim()), glob: word.glob }));
}

function listedBy(command: Command, scene: Scene, depth: number): string[] | undefined {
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
  if (command.program === "find") return listedByFind(command);
  if (command.program === "git") return listedByGit(command, command.cwd, scene);
  const input = command.pipedFrom && listedBy(command.pipedFrom, scene, depth + 1);
  return input && filtered(input, command);
}

/** As the shell would spell them: relative where the word is. */
function matched(word: Word, command: Command): string[] {
  const path = pathOf(word, command);
  if (path === undefined) return [];
  const paths = word.glob ? matchPaths(path, false) : [path];
  return paths
    .filter((found) => !word.text.endsWith("/") || isFolder(found))
    .map((found) => found.replace(`${command.cwd}/`, ""));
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
      return entriesOf(folder).flatMap(({ name }) => (name.startsWith(".") && !options.has("-a", "-A") ? [] : [name]));
    });
}

function listedByFind(command: Command): string[] {
  return searchesOf(command).flatMap(({ target, search }) =>
    (target.glob ? matched(target, command) : [target.text]).flatMap((start) =>
      [...searched(resolvePath(command.cwd, start) ?? start, search, false)].map(({ relative }) =>
        relative ? `${start.replace(/\/$/, "")}/${relative}` : start,
      ),
    ),
  );
}

function listedByGit(command: Command, cwd: string, scene: Scene): string[] | undefined {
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
  return scene
    .repository(root)
    .ask([subcommand, ...only, ...words], cwd)
    ?.split(/[\n\0]/)
    .filter(Boolean);
}

function filtered(lines: readonly string[], command: Command): string[] | undefined {
  const options = readOptions(command.args, { valued: "-e -c -d -f" });
  const [script = ""] = texts(options.operands);
  switch (command.program) {
    case "sort":
    case "uniq":
    case "cat":
    case "tee":
      return [...lines];
    case "tr":
      return lines.map((line) => line.replace(/^[*+ ]+/, ""));
    case "sed":
      return /^s(.)[\^\\*+ [\]s]+\1\1g?$/.test(script) ? lines.map((line) => line.replace(/^[*+ ]+/, "")) : undefined;
    case "cut": {
      const from = /^(\d+)-$/.exec(options.values("-c")[0]?.text ?? "")?.[1];
      return from === undefined ? undefined : lines.map((line) => line.slice(Number(from) - 1));
    }
    case "awk": {
      const [, pattern = "", field] = /^(?:\/(.*)\/)? ?\{ ?print \$(\d) ?\}$/.exec(script) ?? [];
      const kept = lines.filter((line) => fitsExpression(pattern, line, false));
      return field === undefined
        ? undefined
        : kept.flatMap((line) => line.trim().split(/\s+/)[Number(field) - 1] ?? []);
    }
    case "grep":
    case "egrep":
      return options.has("-r", "-R", "-l", "-o", "-f") ? undefined : lines.filter(grepTest(command));
    default:
      return linesPassing(lines, command);
  }
}

function grepTest(command: Command): (line: string) => boolean {
  const options = readOptions(command.args, { valued: "-e" });
  const given = texts(options.has("-e") ? options.values("-e") : options.operands.slice(0, 1));
  const isExtended = command.program === "egrep" || options.has("-E", "-P");
  const expressions = given.map((pattern) => {
    if (options.has("-F")) return RegExp.escape(pattern);
    // In a basic expression these signs are special only after a backslash, and a leading star never is.
    const extended = isExtended ? pattern : pattern.replace(/\\?[|()+?{}]/g, (sign) => sign[1] ?? `\\${sign}`);
    return extended.replace(/(^|\||\^)\*/g, "$1\\*");
  });
  const whole = options.has("-x") ? `^(?:${expressions.join("|")})$` : expressions.join("|");
  return (line) => fitsExpression(whole, line, options.has("-i")) !== options.has("-v");
}
