import { isListed } from "../system/characters.ts";

/** Programs that are taken to change no code, whatever their arguments. */
export const READ_ONLY_PROGRAMS =
  " : [ [[ ag alias base64 basename bat cal cat cd chdir cloc cmp column comm command cut date declare df diff dig dir dirname du echo egrep env exit export false fable fd fgrep file fold free grep head hexdump hostname id jq kill less local ls lsof man md5sum mkdir mktemp more netstat nl nproc od paste pgrep ping pkill popd printenv printf ps pushd pwd read readlink realpath return rev rg seq set sha1sum sha256sum shasum sleep ss stat strings tac tail test tokei top tr tree true type ulimit uname uniq unset uptime wait wc where whereis which whoami xxd findstr ";

const READ_ONLY_SUBCOMMANDS =
  " ls list show view info status ps logs images inspect get describe outdated why tree freeze env version search doc metadata ";
const HAS_SUBCOMMANDS = " npm pnpm yarn pip pip3 cargo go docker podman kubectl brew gem systemctl ";

export function isReadOnlySubcommand(program: string, subcommand: string): boolean {
  return isListed(program, HAS_SUBCOMMANDS) && isListed(subcommand, READ_ONLY_SUBCOMMANDS);
}
