import { submodulePaths } from "../system/git-layout.ts";
import { shellQuote } from "../system/shell.ts";
import { type Command, texts, UNKNOWN, type Word } from "./command.ts";
import { type GitCall, readGitCall } from "./git-call.ts";
import { readOptions } from "./options.ts";
import { repositoryRoot, resolvePath } from "./paths.ts";

const DEEPEST_SUBMODULE = 3;

/** The shell text that git runs for an alias given with `-c`, `rebase --exec`, `bisect run` or `submodule foreach`. */
export function launchedByGit(command: Command): string | undefined {
  const call = readGitCall(command);
  const folder = call.directory.reduce((from, { text }) => resolvePath(from, text), command.cwd);
  const root = command.place === "local" && folder ? repositoryRoot(folder) : undefined;
  const top = root ?? UNKNOWN;
  const [action, ...rest] = readOptions(call.args, { stopAtOperand: true }).operands;
  if (call.subcommand === "rebase") {
    return inFolder(top, texts(readOptions(call.args, { valued: "-x --exec" }).values("-x", "--exec")).join("\n"));
  }
  if (call.subcommand === "bisect" && action?.text === "run") return inFolder(top, spelled(rest));
  if (call.subcommand === "submodule" && action?.text === "foreach") return inEachSubmodule(rest, root);

  const alias = aliasOf(call);
  if (alias === undefined) return undefined;
  return alias.startsWith("!")
    ? inFolder(top, `${alias.slice(1)} ${spelled(call.args)}`)
    : inFolder(folder ?? UNKNOWN, `git ${alias} ${spelled(call.args)}`);
}

function aliasOf({ subcommand, settings }: GitCall): string | undefined {
  const key = `alias.${subcommand}=`.toLowerCase();
  return settings.findLast(({ text }) => text.toLowerCase().startsWith(key))?.text.slice(key.length);
}

function inEachSubmodule(args: readonly Word[], root: string | undefined): string {
  const options = readOptions(args, { stopAtOperand: true });
  const { operands } = options;
  const text = operands.length === 1 ? texts(operands).join() : spelled(operands);
  const setByGit = ["name", "path", "sm_path", "displaypath", "sha1", "toplevel"].map((name) => `${name}=${UNKNOWN}`);
  const folders = root ? submodulesOf(root, options.has("--recursive") ? DEEPEST_SUBMODULE : 1) : [];
  // An earlier command may be about to check the submodules out.
  const rounds = (folders.length > 0 ? folders : [UNKNOWN]).map((folder) => inFolder(folder, text));
  return [...setByGit, ...rounds].join("\n");
}

function submodulesOf(root: string, levels: number): string[] {
  if (levels === 0) return [];
  return submodulePaths(root).flatMap((path) => [`${root}/${path}`, ...submodulesOf(`${root}/${path}`, levels - 1)]);
}

function inFolder(folder: string, text: string): string {
  return `(cd ${shellQuote(folder)}\n${text}\n)`;
}

function spelled(words: readonly Word[]): string {
  return texts(words).map(shellQuote).join(" ");
}
