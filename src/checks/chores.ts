import type { PlainCall } from "../shell/plain/calls.ts";
import { isListed } from "../system/characters.ts";

// There are too many ways to try a program to list them, so this lists the commands that are known not to.

const FORMATTERS =
  " autopep8 black clang-format csharpier dprint gofmt gofumpt goimports isort prettier rustfmt shfmt stylua swiftformat yapf ";
/** They handle files, packages or history. */
const PROGRAMS =
  " 7z apt apt-get awk biome brew chmod chown code cp find gh git glab gsed gt gzip hg install jj killall ln markdownlint markdownlint-cli2 mv patch perl pip pip3 rimraf rm rmdir rsync rubocop ruff scp sd sed sort svn tar tee touch trash unzip wget xargs yq zip ";
/** As the first or second word after the program. */
const WORDS =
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
  return !isListed(call.program, PROGRAMS) && !asksFor(WORDS, call) && !isFormatter(call);
}
