import { resolve } from "node:path";
import { type Command, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import type { Check } from "./check.ts";

/** What a command may do to files. */
export interface Writes {
  /** Absolute paths that it names as its targets. */
  readonly paths: readonly string[];
  /** It may also write files that it does not name, as a script or a codemod can. */
  readonly unnamed: boolean;
  /** It makes git swap files for other versions, which nobody wrote just now. */
  readonly checksOut: boolean;
}

const READ_ONLY =
  " : [ [[ ag alias base64 basename bat cal cat cd chdir cloc cmp column comm command cut date declare df diff dig dir dirname du echo egrep env exit export false fable fd fgrep file fold free grep head hexdump hostname id jq kill less local ls lsof man md5sum mkdir mktemp more netstat nl nproc od paste pgrep ping pkill popd printenv printf ps pushd pwd read readlink realpath return rev rg seq set sha1sum sha256sum shasum sleep ss stat strings tac tail test tokei top tr tree true type ulimit uname uniq unset uptime wait wc where whereis which whoami xxd findstr ";
const READ_ONLY_CMDLET =
  /^(?:get|select|test|measure|format|where|sort|write|resolve|compare|convertfrom|convertto)-|^(?:set|push|pop)-location$|^out-(?:string|null|host)$|^start-sleep$/;
const READ_ONLY_SUBCOMMAND =
  /^(?:ls|list|show|view|info|status|ps|logs|images|inspect|get|describe|outdated|why|tree|freeze|env|version|search|doc|metadata)$/;
const HAS_SUBCOMMANDS = /^(?:npm|pnpm|yarn|pip3?|cargo|go|docker|podman|kubectl|brew|gem|systemctl)$/;
const GIT_WRITES = /^(?:apply|am|mv|rm|filter-branch|filter-repo)$/;
const GIT_CHECKS_OUT = /^(?:checkout|switch|restore|reset|stash|pull|merge|rebase|revert|cherry-pick|bisect|clean)$/;
const FIXES = /^(?:--fix\b|--write$|--apply|--autocorrect|--update-?snapshot|--snapshot-update)|:fix$/i;

const NOTHING: Writes = { paths: [], unnamed: false, checksOut: false };

/** The words that a well-known program writes to, or undefined for any other program. */
function targetWords({ program, args }: Command): readonly Word[] | undefined {
  const words = texts(args);
  if (/^g?sed$/.test(program) || (program === "perl" && words.some((word) => /^-[a-z]*i/.test(word)))) {
    if (!words.some((word) => /^-[a-zA-Z]*i|^--in-place/.test(word))) return [];
    const scripts = words.flatMap((word, at) => (/^-[a-z]*[ef]$|^--expression$/.test(word) ? [at + 1] : []));
    const operands = args.filter(({ text }, at) => text !== "" && !text.startsWith("-") && !scripts.includes(at));
    return scripts.length > 0 ? operands : operands.slice(1);
  }
  if (/^(?:rm|rmdir|mv|tee|touch|unlink)$/.test(program)) return readOptions(args).operands;
  if (/^(?:cp|ln)$/.test(program) && !words.includes("-t")) return readOptions(args).operands.slice(-1);
  if (program === "find") return words.some((word) => /^-(?:delete|fprint)/.test(word)) ? undefined : [];
  if (program === "sort") return readOptions(args, { valued: "-o --output -k -t -S -T" }).values("-o", "--output");
  if (/^(?:[gm]?awk|yq)$/.test(program))
    return words.some((word) => /^-i|^--inplace|>\s*"/.test(word)) ? undefined : [];
  if (program === "curl")
    return words.includes("-O") ? undefined : readOptions(args, { valued: "-o --output" }).values("-o", "--output");
  if (program === "gh") return words.includes("download") ? undefined : [];
  if (HAS_SUBCOMMANDS.test(program) && READ_ONLY_SUBCOMMAND.test(words[0] ?? "")) return [];
  if (words.length === 1 && /^--(?:version|help)$/.test(words[0] ?? "")) return [];
  return program === "" || READ_ONLY.includes(` ${program} `) || READ_ONLY_CMDLET.test(program) ? [] : undefined;
}

function gitWrites({ args }: Command): Writes {
  const [subcommand = "", next = ""] = texts(readOptions(args, { valued: "-C -c", stopAtOperand: true }).operands);
  const keepsFiles = /^(?:-[bBcC]|list|show|--soft|--staged)$/.test(next);
  return { paths: [], unnamed: GIT_WRITES.test(subcommand), checksOut: GIT_CHECKS_OUT.test(subcommand) && !keepsFiles };
}

/** A check is taken to leave the code alone, unless it is told to fix what it finds. */
export function writesOf(command: Command, check: Check | undefined): Writes {
  if (command.place === "remote") return NOTHING;
  const redirected = command.redirects.filter(({ mode }) => mode !== "read").map(({ target }) => target);
  const asCheck = (): Word[] | undefined => (command.args.some(({ text }) => FIXES.test(text)) ? undefined : []);
  const asGit = command.program === "git" ? gitWrites(command) : undefined;
  const targets = asGit ? [] : check && check.kind !== "run" ? asCheck() : targetWords(command);
  const words = [...redirected, ...(targets ?? [])].filter(({ text }) => !/^(?:\/dev\/|nul$|\$null$)/i.test(text));
  const { cwd } = command;
  return {
    paths: cwd === undefined ? [] : words.filter((word) => !word.unresolved).map(({ text }) => resolve(cwd, text)),
    unnamed: asGit?.unnamed || !targets || words.some((word) => word.unresolved || cwd === undefined),
    checksOut: asGit?.checksOut ?? false,
  };
}
