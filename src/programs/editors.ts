import { type Command, texts, type Word } from "../shell/command.ts";
import { type Options, readOptions } from "../shell/options.ts";
import type { Effect } from "./effect.ts";
import { HERE, nothingElse, type Program, type Write, writing } from "./program.ts";

const SCRIPT_FLAGS = { sed: "-e -f --expression --file", perl: "-e -E" };

function editsInPlace(options: Options): boolean {
  return options.has("-i", "--in-place", "--inplace");
}

function edited(files: readonly Word[], scripts: readonly string[]): Effect[] {
  if (scripts.some((script) => /^(1,\$)?d$/.test(script)))
    return files.map((target) => ({ kind: "overwrite", target }));
  // What a substitution searches for is being removed.
  const inserts = scripts.map((script) => script.replace(/s(\W).*?\1|^\/.*?\//g, " ")).join("\n");
  return files.map((target) => ({ kind: "write", target, inserts }));
}

function scriptedEdit({ program, args }: Command): Effect[] {
  const flags = program === "perl" ? SCRIPT_FLAGS.perl : SCRIPT_FLAGS.sed;
  const options = readOptions(args, { valued: program === "perl" ? `${flags} -M -m -I` : flags });
  if (!editsInPlace(options)) return [];
  // BSD sed takes an empty backup suffix as a word of its own, and yq a subcommand before its script.
  const files = options.operands.filter(({ text }) => text !== "" && !(program === "yq" && /^e(val)?$/.test(text)));
  const scripts = options.values(...flags.split(" "));
  return edited(files, texts(scripts.length > 0 ? scripts : files.splice(0, 1)));
}

function sd({ args }: Command): Effect[] {
  const options = readOptions(args, { valued: "-f --flags -n" });
  const [, replacement, ...files] = options.operands;
  if (options.has("-p", "--preview")) return [];
  return files.map((target) => ({ kind: "write", target, inserts: replacement?.text }));
}

function outputFile({ args }: Command, valued: string): Write[] {
  const files = readOptions(args, { valued: `-o --output ${valued}` }).values("-o", "--output");
  return writing(files.filter(({ text }) => text !== "-"));
}

function downloadedTo({ args }: Command, output: string, resume: string): Effect[] {
  const options = readOptions(args, { valued: output });
  const files = options.values(...output.split(" ")).filter(({ text }) => text !== "-");
  return files.map((target) => ({ kind: "write", target, replaces: !options.has(...resume.split(" ")) }));
}

/** A tool that rewrites files of its own choosing when its arguments, joined by spaces, fit. */
function rewriter(names: string, when: RegExp): Program {
  return {
    names,
    writes({ args }) {
      const line = texts(args).join(" ");
      const rewrites = when.test(line) && !/(^| )--(dry-run|check|diff|help|version)\b/.test(line);
      return rewrites ? writing([HERE], "inside") : undefined;
    },
  };
}

/** Programs that change files in place, and those that do so only with an option. */
export const editorPrograms: readonly Program[] = [
  { names: "sed gsed yq", effects: scriptedEdit, writes: nothingElse },
  { names: "perl", effects: scriptedEdit, writes: (command) => (scriptedEdit(command).length > 0 ? [] : undefined) },
  { names: "sd", effects: sd, writes: nothingElse },
  { names: "awk gawk mawk", writes: ({ args }) => (args.some(({ text }) => /^-i|>\s*"/.test(text)) ? undefined : []) },
  { names: "sort", writes: (command) => outputFile(command, "-k -t -S -T") },
  {
    names: "curl",
    effects: (command) => downloadedTo(command, "-o --output", "-C --continue-at"),
    writes: ({ args }) => (texts(args).includes("-O") ? undefined : []),
  },
  { names: "wget", effects: (command) => downloadedTo(command, "-O --output-document", "-c --continue") },
  rewriter("patch black rustfmt", /^/),
  rewriter("cargo go ruff", /^(fmt|format)( |$)/),
  rewriter("prettier eslint biome ruff stylelint gofmt goimports rubocop", /(^| )(--write|--fix|-w)( |$)/),
  rewriter("npm pnpm yarn bun cargo uv poetry", /^(-\S+ )*(add|remove|uninstall|update|upgrade)( |$)/),
];
