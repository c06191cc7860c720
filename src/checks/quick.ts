// Cheap conditions that the quick path and the rules share.
import type { ShellResult } from "../clients/action.ts";
import type { PlainCall } from "../shell/plain/calls.ts";
import { holdsAny, isListed, replaceRuns } from "../system/characters.ts";
import { quickDigest } from "../system/digest.ts";

export const HTTP_CLIENTS =
  "curl wget http https xh xhs curlie grpcurl websocat wscat invoke-webrequest invoke-restmethod";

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
  "autopep8 black clang-format csharpier dprint gofmt gofumpt goimports isort pint prettier rustfmt shfmt stylua swiftformat yapf";
/** They handle files, packages or history. */
const CHORE_PROGRAMS =
  "7z apt apt-get ast-grep awk bd biome brew chmod chown code cp find gh git glab gsed gt gzip hg install jj killall ln markdownlint markdownlint-cli2 mv nvm patch perl pip pip3 rimraf rm rmdir rsync rubocop ruff scp sd sed shadcn sort svn tar tee touch trash unzip wget xargs xcodegen yq zip";
/** With one of these, any program only lists or waits. */
const IDLE_FLAGS = "--collect-only --dry-run --list --listTests --version --watch -n";
/** Tools whose subcommands are known. Another program may be the project's own, whatever it is asked for. */
const MANAGERS =
  "bun bundle cargo composer conda dart deno docker docker-compose dotnet flutter gem go gradle gradlew helm jest just kubectl make mise mix mvn mvnw npm pdm playwright pnpm pod podman poetry pre-commit prisma pytest rustup swift terraform uv vitest yarn";
/** As the first or second word after one of those. */
const CHORE_WORDS =
  "--help -h activate add audit ci clean dependency:tree deps.get dump-autoload fetch generate get i init install link list lock logs ls outdated ps pull push remove restore sync tidy uninstall update upgrade watch";

type Call = Pick<PlainCall, "program" | "args">;

function asksFor(words: string, { args }: Call): boolean {
  return args.slice(0, 2).some(({ text }) => isListed(text, words));
}

/** A formatter, or a task that is named for one. */
export function isFormatter({ program, args }: Call): boolean {
  const namesOne = ({ text }: { text: string }): boolean =>
    isListed(text.split(":", 1)[0] ?? "", "fmt format spotless spotlessApply ktlintFormat");
  return isListed(program, FORMATTERS) || args.slice(0, 2).some(namesOne);
}

/** Installing the project itself compiles it. */
function installsProject({ program, args: [first, second] }: Call): boolean {
  const isLocal = second?.text === "--path" || (program === "go" && !second?.text.includes("@"));
  return first?.text === "install" && (program === "make" || isLocal);
}

/** Whether a command that is neither a known check nor read-only may have put the project's code to work. */
export function mayTryCode(call: Call): boolean {
  const isChore = isListed(call.program, MANAGERS) && asksFor(CHORE_WORDS, call) && !installsProject(call);
  const entersEnvironment = isListed(call.program, ". source") && holdsAny(call.args[0]?.text ?? "", "activate", "env");
  if (entersEnvironment) return false;
  return !isChore && !isListed(call.program, CHORE_PROGRAMS) && !asksFor(IDLE_FLAGS, call) && !isFormatter(call);
}

/** It asks how the checks went that a code host ran. */
export function readsCi({ program, args }: Call): boolean {
  const words = `${program} ${args[0]?.text} ${args[1]?.text}`;
  return ["gh pr checks", "gh run watch", "gh run view", "glab ci status"].includes(words);
}
