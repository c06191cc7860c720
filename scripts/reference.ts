import { flagsOf, positionalsOf } from "../src/cli/kit/arguments.ts";
import { allCommands, type Command } from "../src/cli/kit/command.ts";
import { flagDescription, positionalLabel } from "../src/cli/kit/help.ts";
import { rootCommand } from "../src/cli/root.ts";
import { RULES } from "../src/hooks/registry.ts";
import { allSettings, configSchema } from "../src/project/config/setting.ts";
import { SETTINGS } from "../src/project/config/settings.ts";

const GENERATED = "<!-- Below this line, `bun run docs` writes the page from the code. -->";

const code = (text: string): string => `\`${text}\``;

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

function commandSection(path: readonly string[], { meta, args }: Command): string {
  const flags = flagsOf(args).map(([name, flag]) => [
    code(
      [flag.alias && `-${flag.alias},`, `--${name}`, flag.options?.join("|") ?? flag.valueHint]
        .filter(Boolean)
        .join(" "),
    ),
    flagDescription(flag),
  ]);
  const positionals = positionalsOf(args).map(([name, arg]) => ({ ...arg, label: positionalLabel(name, arg) }));
  const operands = positionals.map(({ label, required }) => (required === false ? `[${label}]` : label));
  const rows = [...positionals.map(({ label, description }) => [code(label), description]), ...flags];
  return [
    `## ${path.join(" ")}`,
    code(["fable", ...path, ...(flags.length > 0 ? ["[OPTIONS]"] : []), ...operands].join(" ")),
    `${meta.description}. ${meta.details ?? ""}`.trim(),
    ...(rows.length > 0 ? [table(["Argument", "Meaning"], rows)] : []),
    ["```sh", ...meta.examples, "```"].join("\n"),
  ].join("\n\n");
}

async function commands(): Promise<string> {
  const all = await allCommands(rootCommand);
  return all.flatMap(([path, node]) => (node.subCommands ? [] : [commandSection(path, node)])).join("\n\n");
}

function rules(): string {
  const rows = RULES.flatMap(({ id, summary, on, level = "block", parts = [] }) => [
    [code(id), summary, Object.keys(on).join(", "), level === "off" ? "off" : "on"],
    ...parts.map((part) => [code(part.id), part.summary, `part of ${code(id)}`, level === "off" ? "off" : "on"]),
  ]);
  return table(["Rule", "Does", "Events", "Default"], rows);
}

function keys(): string {
  const scope = { ignored: " Only your own file can set it.", adds: " A project's list adds to yours.", replaces: "" };
  const rows = allSettings(SETTINGS).map(([key, { default: fallback, description, inProject, env = [] }]) => [
    code(key),
    fallback === undefined ? "" : code(JSON.stringify(fallback)),
    description + scope[inProject ?? "replaces"],
    env.map(code).join(", "),
  ]);
  return table(["Key", "Default", "Meaning", "Variable"], rows);
}

/** The files that derive from the code, by path. A page keeps what is written above its marker. */
export async function referenceFiles(read: (path: string) => string): Promise<Record<string, string>> {
  const page = (path: string, body: string): Record<string, string> => ({
    [path]: `${read(path).split(GENERATED)[0]?.trimEnd()}\n\n${GENERATED}\n\n${body}\n`,
  });
  return {
    ...page("docs/commands.md", await commands()),
    ...page("docs/rules.md", rules()),
    ...page("docs/config.md", keys()),
    "docs/config.schema.json": `${JSON.stringify(configSchema(SETTINGS), undefined, 2)}\n`,
  };
}
