import { resolve } from "node:path";
import { type Command, texts, type Word } from "../shell/command.ts";
import { readOptions } from "../shell/options.ts";
import { isListed } from "../system/characters.ts";
import type { Check } from "./check.ts";
import { isReadOnlySubcommand, READ_ONLY_PROGRAMS } from "./read-only.ts";

/** What a command may do to files. */
export interface Writes {
  /** Absolute paths that it names as its targets. */
  readonly paths: readonly string[];
  /** It may also write files that it does not name, as a script or a codemod can. */
  readonly unnamed: boolean;
  /** It makes git swap files for other versions, which nobody wrote just now. */
  readonly checksOut: boolean;
}

const READ_ONLY_CMDLET =
  /^(?:get|select|test|measure|format|where|sort|write|resolve|compare|convertfrom|convertto)-|^(?:set|push|pop)-location$|^out-(?:string|null|host)$|^start-sleep$/;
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
  if (isReadOnlySubcommand(program, words[0] ?? "")) return [];
  if (words.length === 1 && /^--(?:version|help)$/.test(words[0] ?? "")) return [];
  return program === "" || isListed(program, READ_ONLY_PROGRAMS) || READ_ONLY_CMDLET.test(program) ? [] : undefined;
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
