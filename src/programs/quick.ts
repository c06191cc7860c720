// What the quick path asks too: which programs only read, and which words give away one that has no entry.
import { isNamed } from "../shell/program-names.ts";
import { isListed } from "../system/characters.ts";
import type { Program } from "./program.ts";

/** Programs that are taken to change no file's content, whatever their arguments. */
export const READ_ONLY_PROGRAMS =
  ": [ [[ ag alias base64 basename bat cal cat cd chdir cloc cmp column comm command cut date declare df diff dig dir dirname du echo egrep env exit export false fable fd fgrep file fold free grep head hexdump hostname id jq kill less local ls lsof man md5sum mkdir mktemp more netstat nl nproc od paste pgrep ping pkill popd printenv printf ps pushd pwd read readlink realpath return rev rg seq set sha1sum sha256sum shasum sleep ss stat strings tac tail test tokei top tr tree true type ulimit uname uniq unset uptime wait wc where whereis which whoami xxd findstr";

const READ_ONLY_CMDLETS =
  "get-* select-* test-* measure-* format-* where-* sort-* write-* resolve-* compare-* convertfrom-* convertto-* set-location push-location pop-location out-string out-null out-host start-sleep";

const READ_ONLY_SUBCOMMANDS =
  "ls list show view info status ps logs images inspect get describe outdated why tree freeze env version search doc metadata";
const HAS_SUBCOMMANDS = "npm pnpm yarn pip pip3 cargo go docker podman kubectl brew gem systemctl";

export function isReadOnlySubcommand(program: string, subcommand: string): boolean {
  return isNamed(program, HAS_SUBCOMMANDS) && isListed(subcommand, READ_ONLY_SUBCOMMANDS);
}

export const readerPrograms: readonly Program[] = [
  { names: READ_ONLY_PROGRAMS, writes: () => [] },
  { names: READ_ONLY_CMDLETS, writes: ({ dialect }) => (dialect === "powershell" ? [] : undefined) },
  {
    names: HAS_SUBCOMMANDS,
    writes: ({ program, args }) => (isReadOnlySubcommand(program, args[0]?.text ?? "") ? [] : undefined),
  },
  { names: "gh", writes: ({ args }) => (args.some(({ text }) => text === "download") ? undefined : []) },
];

const STORES =
  "bucket buckets database databases db index indexes indices keyspace project projects stream streams topic topics volume volumes";
const REMOVALS = "delete destroy drop purge truncate";

/** The words such as `topic delete`, among the first of a program without an entry. Most tools spell a removal alike. */
export function removalOfStore(args: readonly string[]): string | undefined {
  const at = args
    .slice(0, 4)
    .findIndex((word, index) => isListed(word, STORES) && isListed(args[index + 1] ?? "", REMOVALS));
  return at < 0 ? undefined : `${args[at]} ${args[at + 1]}`;
}
