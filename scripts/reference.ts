import { flagsOf, positionalsOf } from "../src/cli/kit/arguments.ts";
import { allCommands, type Command } from "../src/cli/kit/command.ts";
import { flagDescription, positionalLabel } from "../src/cli/kit/help.ts";
import { rootCommand, SECTIONS } from "../src/cli/root.ts";
import { RULES } from "../src/hooks/registry.ts";
import { allKeys, configSchema } from "../src/project/config/key.ts";
import { CONFIG_KEYS } from "../src/project/config/keys.ts";
import type { RuleName } from "../src/project/rule.ts";

const GENERATED = "<!-- Below this line, `bun run docs` writes the page from the code. -->";

const code = (text: string): string => `\`${text}\``;

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** `described` holds the arguments of the commands above, which are not explained again. */
function commandSection(path: readonly string[], { meta, args }: Command, described: Set<string>): string {
  const operands = positionalsOf(args).map(([name, arg]) => ({ ...arg, label: positionalLabel(name, arg) }));
  const synopsis = [
    "fable",
    ...path,
    ...(args.json?.type === "boolean" ? ["[--json]"] : []),
    ...operands.map(({ label, required }) => (required === false ? `[${label}]` : label)),
  ];
  const items: string[] = [];
  const explain = (label: string, description: string): boolean => {
    const item = `- ${code(label)}: ${description}`;
    if (described.has(item)) return false;
    described.add(item);
    items.push(item);
    return true;
  };
  for (const { label, description } of operands) explain(label, description);
  const shared: string[] = [];
  for (const [name, flag] of flagsOf(args).filter(([name]) => name !== "json")) {
    const spelling = [flag.alias && `-${flag.alias},`, `--${name}`, flag.options?.join("|") ?? flag.valueHint];
    if (!explain(spelling.filter(Boolean).join(" "), flagDescription(flag))) shared.push(code(`--${name}`));
  }
  if (shared.length > 0) items.push(`- As above: ${shared.join(", ")}`);
  // Of the details, only the exit status: the other pages and `--help` have the rest.
  const exits = (meta.details ?? "")
    .split(/(?<=\.) (?=[A-Z])/)
    .filter((sentence) => /\bexits (?:with|\d)/i.test(sentence));
  const prose = [`${meta.description}.`, ...exits].join(" ");
  return [`### ${code(synopsis.join(" "))}`, prose, items.join("\n")].filter(Boolean).join("\n\n");
}

async function commands(): Promise<string> {
  const all = (await allCommands(rootCommand)).filter(([, node]) => !node.subCommands);
  const described = new Set<string>();
  return Object.entries(SECTIONS)
    .flatMap(([title, section]) => [
      `## ${title}`,
      ...all.filter(([[name = ""]]) => name in section).map(([path, node]) => commandSection(path, node, described)),
    ])
    .join("\n\n");
}

function rules(): string {
  const row = ({ id, summary }: RuleName, indent = ""): string[] => [indent + code(id), summary];
  const rows = RULES.filter(({ onlyRecords }) => !onlyRecords).flatMap((rule) => [
    row(rule),
    ...(rule.parts ?? []).map((part) => row(part, "↳&nbsp;")),
  ]);
  const recorders = RULES.filter(({ onlyRecords }) => onlyRecords).map((rule) => row(rule));
  return [
    table(["Rule, or ↳ its part", "Does"], rows),
    "These interrupt nobody, and `fable off` stops them only by name:",
    table(["Rule", "Does"], recorders),
  ].join("\n\n");
}

function keys(): string {
  const scope = { ignored: " Only your own file can set it.", adds: " A project's list adds to yours.", replaces: "" };
  const rows = allKeys(CONFIG_KEYS).map(([key, { default: fallback, description, inProject, env = [] }]) => [
    code(key),
    fallback === undefined ? "" : code(JSON.stringify(fallback)),
    description + scope[inProject ?? "replaces"] + (env.length > 0 ? ` Variable: ${env.map(code).join(", ")}.` : ""),
  ]);
  return table(["Key", "Default", "Meaning"], rows);
}

/** The files that derive from the code, by path. A page keeps what is written above its marker. */
export async function referenceFiles(read: (path: string) => string): Promise<Record<string, string>> {
  const page = (path: string, body: string): Record<string, string> => ({
    [path]: `${read(path).split(GENERATED)[0]?.trimEnd()}\n\n${GENERATED}\n\n${body}\n`,
  });
  return {
    ...page("docs/commands.md", await commands()),
    ...page("docs/config.md", `## Keys\n\n${keys()}\n\n## Rules\n\n${rules()}`),
    "docs/config.schema.json": `${JSON.stringify(configSchema(CONFIG_KEYS), undefined, 2)}\n`,
  };
}
