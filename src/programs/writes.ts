import { isAbsolute, resolve } from "node:path";
import { type Command, type Dialect, literal, texts, UNKNOWN, type Word } from "../shell/command.ts";
import { readOptions } from "../shell/options.ts";
import { resolvePath } from "../shell/paths.ts";
import { hasParameter, parameterValues } from "../shell/powershell/parameters.ts";
import { printedText } from "../shell/printed.ts";
import { readCommands } from "../shell/read.ts";
import { withSlashes } from "../shell/windows/session.ts";
import { homeDirectory } from "../system/paths.ts";

interface ShellWrite {
  readonly path: string;
  /** What is written, as far as the command's own words tell. */
  readonly content?: string;
  readonly appends?: boolean;
  /** The content is an editing script, which says nothing of the size that results. */
  readonly scripted?: boolean;
}

type Target = Omit<ShellWrite, "path"> & { readonly word: Word };

const HERE = literal(".");
const CHANGES_OPERANDS = /^(rm|rmdir|unlink|shred|mv|touch|truncate|mkdir|del|erase|rd|move|ren)$/;
const CHANGES_LAST_OPERAND = /^(cp|ln|install|rsync|chmod|chown|copy)$/;
const CMDLETS = /^((set|add|clear)-content|out-file|tee-object|(new|remove|move|rename|copy)-item)$/;
const GIT_CHANGES =
  /^(add|am|apply|checkout|cherry-pick|clean|commit|merge|mv|pull|push|rebase|reset|restore|revert|rm|stash|switch)$/;
const REWRITERS = /^(patch |black |rustfmt |(cargo|go) fmt$|ruff format$|fable undo$)/;
const FIXERS = /^(prettier|eslint|biome|ruff|stylelint|gofmt|goimports|rubocop)$/;
const LISTS_FILES = /^(find|fd|grep|rg|ls|git (ls-files|grep|diff)) /;
const CHANGES_DEPENDENCIES = /^(npm|pnpm|yarn|bun|cargo|uv|poetry) (add|remove|uninstall|update|upgrade)$/;

/** Names that come from `find` or `grep -l` are unknown, but the folder that they lie in is not. */
function searchedFolder(word: Word): Word {
  const lister = word.text.startsWith(UNKNOWN) ? word.outputOf : undefined;
  if (!lister || !LISTS_FILES.test(`${lister.program} ${lister.args[0]?.text} `)) return word;
  const { operands } = readOptions(lister.args);
  return (lister.program === "find" ? operands[0] : operands.find(({ text }) => isAbsolute(text))) ?? HERE;
}

function gitTargets({ args }: Command): Target[] {
  const global = readOptions(args, { valued: "-C -c --git-dir --work-tree", stopAtOperand: true });
  const [subcommand = "", action = ""] = texts(global.operands);
  const options = readOptions(global.operands);
  const onlyLooks =
    options.has("--dry-run", "--check", "--help") ||
    (/^(add|clean|mv|push|rm)$/.test(subcommand) && options.has("-n")) ||
    (subcommand === "apply" && options.has("--stat")) ||
    (subcommand === "stash" && /^(list|show)$/.test(action));
  const dropsRef = /^(branch|tag)$/.test(subcommand) && options.has("-d", "-D", "-f", "-M", "--delete", "--force");
  return (GIT_CHANGES.test(subcommand) || dropsRef) && !onlyLooks ? [{ word: global.values("-C").at(-1) ?? HERE }] : [];
}

function inPlaceTargets({ program, args }: Command): Target[] {
  const options = readOptions(args, { valued: program === "sed" ? "-e -f --expression --file" : "-e -E -M -m -I" });
  if (!options.has("-i", "--in-place")) return [];
  // BSD sed takes an empty backup suffix as a word of its own.
  const operands = options.operands.filter(({ text }) => text !== "");
  const scripts = options.values("-e", "-E", "-f", "--expression", "--file");
  if (scripts.length === 0) scripts.push(...operands.splice(0, 1));
  // What a substitution searches for is being removed, and pruning must pass.
  const added = texts(scripts).map((script) => script.replace(/s(\W).*?\1|^\/.*?\//g, " "));
  return operands.map((word) => ({ word, content: added.join("\n"), appends: true, scripted: true }));
}

function cmdletTargets(command: Command): Target[] {
  const { program, input } = command;
  const paths = program === "copy-item" ? ["destination"] : ["path", "literalpath"];
  const content = texts(parameterValues(command, "value", "inputobject")).join("\n") || input;
  const appends = program === "add-content" || hasParameter(command, "append");
  return parameterValues(command, ...paths).map((path) => ({ word: withSlashes(path), content, appends }));
}

function programTargets(command: Command): Target[] {
  const { program, args, input } = command;
  if (program === "git") return gitTargets(command);
  if (program === "sed" || program === "perl") return inPlaceTargets(command);
  if (CMDLETS.test(program)) return cmdletTargets(command);
  const options = readOptions(args, { valued: program === "truncate" ? "-s --size" : "-m --mode -t" });
  const each = (words: readonly Word[]): Target[] => words.map((word) => ({ word }));
  if (program === "tee")
    return options.operands.map((word) => ({ word, content: input, appends: options.has("-a", "--append") }));
  if (CHANGES_OPERANDS.test(program)) return each(options.operands);
  if (CHANGES_LAST_OPERAND.test(program)) return each([...options.operands, ...options.values("-t")].slice(-1));
  if (program === "dd") return each(texts(args).flatMap((arg) => (arg.startsWith("of=") ? literal(arg.slice(3)) : [])));
  if (program === "find") return texts(args).includes("-delete") ? each(options.operands.slice(0, 1)) : [];
  if (program === "sort" || program === "curl")
    return each(
      readOptions(args, { valued: "-o --output" })
        .values("-o", "--output")
        .filter(({ text }) => text !== "-"),
    );
  const call = `${program} ${options.operands[0]?.text ?? ""}`;
  if (REWRITERS.test(call) || CHANGES_DEPENDENCIES.test(call))
    return options.has("--dry-run", "--check", "--diff", "--list", "--help") ? [] : each([HERE]);
  return FIXERS.test(program) && options.has("--write", "--fix", "-w") ? each([HERE]) : [];
}

function writesOf(command: Command): ShellWrite[] {
  const redirected = command.redirects
    .filter(({ mode }) => mode !== "read")
    .map(({ mode, target }): Target => ({ word: target, content: printedText(command), appends: mode === "append" }));
  return [...redirected, ...programTargets(command)].flatMap(({ word: written, ...write }) => {
    const word = searchedFolder(written);
    const isKnown = !word.text.startsWith(UNKNOWN) && !word.assumedEmpty?.length;
    const isDevice = /^(\/dev\/.*|nul|\$null|)$/i.test(word.text);
    const path = isKnown && !isDevice ? resolvePath(command.cwd, word.text) : undefined;
    return path ? { path: resolve(path), ...write } : [];
  });
}

/** The files on this machine that a call's command plainly changes. What a script does inside is not seen. */
export async function shellWrites(call: { text: string; dialect: Dialect }, cwd: string): Promise<ShellWrite[]> {
  const surroundings = { cwd, home: homeDirectory(), env: process.env };
  const { commands } = await readCommands(call.text, call.dialect, surroundings);
  return commands.filter(({ place }) => place === "local").flatMap(writesOf);
}
