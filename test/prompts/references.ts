// Finds what a prompt or a page names that the product does not have.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { flagsOf, positionalsOf } from "../../src/cli/kit/arguments.ts";
import { allCommands } from "../../src/cli/kit/command.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { RULES } from "../../src/hooks/registry.ts";
import { CONFIG_KEYS } from "../../src/project/config/keys.ts";
import { AGENTS, SKILLS, WORKFLOWS } from "./catalog.ts";

export const read = (path: string) => readFileSync(join(CHECKOUT, path), "utf8");
export const glob = (pattern: string) =>
  [...new Bun.Glob(pattern).scanSync(CHECKOUT)].map((path) => path.replaceAll("\\", "/")).sort();

const COMMANDS = new Map((await allCommands(rootCommand)).map(([path, node]) => [path.join(" "), node]));
const flagNames = ({ args }) => flagsOf(args).map(([name]) => name);
const PROMPT_NAMES = [...SKILLS, ...AGENTS, ...WORKFLOWS].map(({ name }) => name);
const OTHER_NAMES = /^fable-(mode|mode-sessions|process|harness|(linux|darwin|windows)-.*)$/;
const SOURCE = glob("src/**/*.ts").map(read).join("\n");
const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms;

/** Code spans, and the lines of code blocks that are typed rather than printed. */
function snippets(markdown: string) {
  const typed = [...markdown.matchAll(FENCE)].flatMap(([, language, block]) => {
    const lines = block.replaceAll("\\\n", " ").split("\n");
    const isScript = /^(sh|bash|powershell)$/.test(language);
    return lines.map((line) => line.trim()).filter((line) => isScript || /^(\$ |\/fable)/.test(line));
  });
  const spans = [...markdown.replace(FENCE, "").matchAll(/(`+)(.+?)\1/gs)].map(([, , span]) => span.trim());
  return [...typed, ...spans].map((snippet) => snippet.replace(/^\$ /, "").replaceAll("\\|", "|"));
}

/** Words may be a synopsis, with `add|done`, `[--json]` and placeholders in capitals. */
function missingFromCall(words: string[], path: string[] = []): string[] {
  const node = path.length > 0 ? COMMANDS.get(path.join(" ")) : rootCommand;
  const named = (word: string) => ["fable", ...path, word].join(" ");
  if (!node) return [["fable", ...path].join(" ")];
  const [first = "", ...rest] = words;
  const alternatives = /^[a-z]/.test(first) ? first.split("|") : [];
  if (node.subCommands && alternatives.length > 0) {
    return alternatives.flatMap((name) => missingFromCall(rest, [...path, name]));
  }
  const known = ["help", ...(path.length === 0 ? ["version"] : flagNames(node))];
  const flags = words.flatMap((word) => word.match(/(?<=^--|\|--)[\w-]+/g) ?? []);
  const choices = positionalsOf(node.args)[0]?.[1].options;
  return [
    ...flags.filter((flag) => !known.includes(flag)).map((flag) => named(`--${flag}`)),
    ...alternatives.filter((word) => choices && !choices.includes(word)).map(named),
  ];
}

function missingCommands(snippet: string) {
  const calls = snippet.replace(/"[^"]*"|'[^']*'/g, "TEXT").split(/ (?:\|\|?|&&) |; /);
  return calls.flatMap((call) => {
    const [ours] = call.replace(/[[\]]/g, "").split(/ -- | #/);
    const [program, ...words] = ours.replace(/^(\w+=\S* )+/, "").split(/\s+/);
    // `fable allow` is typed into a prompt, and a hook reads it.
    return program === "fable" && words[0] !== "allow" ? missingFromCall(words) : [];
  });
}

function missingPrompts(snippet: string) {
  const name = snippet.match(/^\/?(?:fable:)?(fable-[a-z0-9-]*[a-z0-9])(?: |$)/)?.[1];
  return name && !PROMPT_NAMES.includes(name) && !OTHER_NAMES.test(name) ? [name] : [];
}

/** A file of ours must be in the checkout. One in the user's project must be one that the source knows. */
function missingFiles(snippet: string) {
  if (!/^[\w./-]+$/.test(snippet) || /[-/](TOPIC|DATE|NAME|TIME)/.test(snippet)) return [];
  if (/^(\.fable\/.|docs\/[A-Z]+\.md)/.test(snippet)) return SOURCE.includes(basename(snippet)) ? [] : [snippet];
  const ours = /^(agents|docs|scripts|skills|templates|(src|test)\/[a-z]+)\/./.test(snippet);
  return ours && !existsSync(join(CHECKOUT, snippet)) ? [snippet] : [];
}

function brokenLinks(markdown: string, path: string) {
  const prose = markdown.replace(FENCE, "").replace(/(`+).+?\1/gs, "");
  const targets = [...prose.matchAll(/\]\((?!\w+:)([^)#]+)/g)].map(([, target]) => target);
  return targets.filter((target) => !existsSync(join(CHECKOUT, dirname(path), target)));
}

export function missingReferences(markdown: string, path: string) {
  const missing = snippets(markdown).flatMap((snippet) =>
    [missingCommands, missingPrompts, missingFiles].flatMap((find) => find(snippet)),
  );
  return [...new Set([...missing, ...brokenLinks(markdown, path)])];
}

/** For a page that writes "Rule `id`" and dotted config keys. */
export function missingRulesAndKeys(markdown: string) {
  const ids = RULES.flatMap((rule) => [rule, ...(rule.parts ?? [])]).map(({ id }) => id);
  const rules = (markdown.match(/Rules? (`[\w-]+`(, )?)+/g) ?? []).flatMap(snippets);
  const keys = snippets(markdown).filter((snippet) => /^[a-z]+\.[a-zA-Z]+$/.test(snippet));
  const isKey = ([section, name]: string[]) => CONFIG_KEYS[section]?.[name] !== undefined;
  return [...rules.filter((id) => !ids.includes(id)), ...keys.filter((key) => !isKey(key.split(".")))];
}

/** Flags that are mentioned apart from their command, and that no command named in the same text has. */
export function strayFlags(markdown: string) {
  const named = [...COMMANDS].filter(([path]) => markdown.includes(`fable ${path}`));
  const known = named.flatMap(([, node]) => flagNames(node));
  const flags = snippets(markdown).flatMap((snippet) => snippet.match(/(?<=^--)[\w-]+/) ?? []);
  return flags.filter((flag) => !known.includes(flag));
}
