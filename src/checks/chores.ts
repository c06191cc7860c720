import type { PlainCall } from "../shell/plain/calls.ts";
import { isListed } from "../system/characters.ts";

// There are too many ways to try a program to list them, so this lists the commands that are known not to.

/** They handle files, history or layout. */
const PROGRAMS =
  " 7z apt apt-get autopep8 awk biome black brew chmod chown clang-format code cp csharpier dprint find gh git glab gofmt gofumpt goimports gsed gt gzip hg install isort jj killall ln markdownlint markdownlint-cli2 mv patch perl pip pip3 prettier rimraf rm rmdir rsync rubocop ruff rustfmt scp sd sed shfmt sort stylua svn swiftformat tar tee touch trash unzip wget xargs yapf yq zip ";
/** As the first or second word after the program. */
const WORDS =
  " --collect-only --dry-run --help --list --listTests --version --watch -h -n add audit ci clean dependency:tree fetch fmt format get i init install link list lock logs ls outdated ps pull push remove restore sync tidy uninstall update upgrade watch ";

/** Whether a command that is neither a known check nor read-only may have put the project's code to work. */
export function mayTryCode({ program, args }: Pick<PlainCall, "program" | "args">): boolean {
  return !isListed(program, PROGRAMS) && !args.slice(0, 2).some(({ text }) => isListed(text, WORDS));
}
