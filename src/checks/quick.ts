// Cheap conditions that the quick path and the rules share.
import type { ShellResult } from "../clients/action.ts";
import type { PlainCall } from "../shell/plain/calls.ts";
import { holdsAny, isListed, replaceRuns } from "../system/characters.ts";
import { quickDigest } from "../system/digest.ts";

export const HTTP_CLIENTS =
  " curl wget http https xh xhs curlie grpcurl websocat wscat invoke-webrequest invoke-restmethod ";

/** git's own report of a commit is a line in brackets and some indented ones. */
function saysMoreThanGit(output: string): boolean {
  return output.split("\n").some((line) => line !== "" && !line.startsWith("[") && !line.startsWith(" "));
}

/** A request may be to the program at work, and a commit or push may run hooks. */
export function mayHideCheck({ program, args }: PlainCall, result: ShellResult): boolean {
  if (program === "git")
    return args.some(({ text }) => text === "push" || (text === "commit" && saysMoreThanGit(result.output())));
  return (
    isListed(program, HTTP_CLIENTS) &&
    args.some(({ text }) => text.startsWith(":") || holdsAny(text, "local", "127.", "0.0.0.0", "::1", ".test"))
  );
}

/** The line may send code off the machine. */
export function mayPublish(line: string): boolean {
  return (line.includes("git") && line.includes("push")) || (holdsAny(line, "gh", "glab") && line.includes(" create"));
}

/** Names a command without its wrappers and redirections, so that nothing of its text needs storing. */
export function commandKey({ program, args, pipedFrom }: PlainCall): string {
  let spelling = program;
  for (const { text } of args) spelling += ` ${text}`;
  return quickDigest(`${pipedFrom ? commandKey(pipedFrom) : ""}|${spelling}`);
}

export function lineKey(line: string): string {
  return quickDigest(replaceRuns(line, (character) => character <= " ", " ").trim());
}

// There are too many ways to try a program to list them, so this lists the commands that are known not to.

const FORMATTERS =
  " autopep8 black clang-format csharpier dprint gofmt gofumpt goimports isort prettier rustfmt shfmt stylua swiftformat yapf ";
/** They handle files, packages or history. */
const CHORE_PROGRAMS =
  " 7z apt apt-get awk biome brew chmod chown code cp find gh git glab gsed gt gzip hg install jj killall ln markdownlint markdownlint-cli2 mv patch perl pip pip3 rimraf rm rmdir rsync rubocop ruff scp sd sed sort svn tar tee touch trash unzip wget xargs yq zip ";
/** As the first or second word after the program. */
const CHORE_WORDS =
  " --collect-only --dry-run --help --list --listTests --version --watch -h -n add audit ci clean dependency:tree fetch get i init install link list lock logs ls outdated ps pull push remove restore sync tidy uninstall update upgrade watch ";

type Call = Pick<PlainCall, "program" | "args">;

function asksFor(words: string, { args }: Call): boolean {
  return args.slice(0, 2).some(({ text }) => isListed(text, words));
}

export function isFormatter(call: Call): boolean {
  return isListed(call.program, FORMATTERS) || asksFor(" fmt format ", call);
}

/** Whether a command that is neither a known check nor read-only may have put the project's code to work. */
export function mayTryCode(call: Call): boolean {
  return !isListed(call.program, CHORE_PROGRAMS) && !asksFor(CHORE_WORDS, call) && !isFormatter(call);
}
