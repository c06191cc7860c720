import { type ArgsDef, type CommandDef, renderUsage } from "citty";
import type { Command, CommandGroup, CommandNode, Flag } from "./command.ts";
import { paint, usesColour } from "./output.ts";

const WIDEST = 100;
const NARROWEST_COLUMN = 20;

/** What follows a flag, such as `DIR` or `user|project|local`. */
export function flagValueName(flag: Flag): string | undefined {
  return flag.type === "boolean" ? undefined : flag.type === "choice" ? flag.choices.join("|") : flag.value;
}

/** Such as `fable undo [flags] [ID] [-- PATH…]`. */
export function synopsis(path: readonly string[], node: CommandNode): string {
  if ("commands" in node) return ["fable", ...path, "COMMAND"].join(" ");
  const operands = (node.operands ?? []).map(({ name, optional, many }) => {
    const word = many ? `${name}…` : name;
    return optional ? `[${word}]` : word;
  });
  const tail = node.afterDashes ? [`[-- ${node.afterDashes.name}…]`] : [];
  return ["fable", ...path, ...(node.flags ? ["[flags]"] : []), ...operands, ...tail].join(" ");
}

function argumentsOf({ operands = [], afterDashes, flags = {} }: Command): CommandDef {
  const args: ArgsDef = {};
  const positionals = afterDashes ? [...operands, { ...afterDashes, name: `-- ${afterDashes.name}` }] : operands;
  for (const { name, description } of positionals) args[name] = { type: "positional", description, required: false };
  for (const [name, flag] of Object.entries(flags)) {
    const description = flag.type === "list" ? `${flag.description} (repeatable)` : flag.description;
    const type = flag.type === "boolean" ? "boolean" : "string";
    args[name] = { type, description, alias: flag.short, valueHint: flagValueName(flag) };
  }
  return { args };
}

function subcommandsOf({ commands }: CommandGroup): CommandDef {
  const described = Object.entries(commands).map(([name, load]) => [
    name,
    async () => ({ meta: { description: (await load()).default.summary } }),
  ]);
  return { subCommands: Object.fromEntries(described) };
}

/** citty leaves a long description on one line. Here it goes on below itself, unless too little room is left. */
function wrapRow(row: string, width: number): string {
  const [, label = "", description = row] = /^( +\S.*? {4})(.+)/.exec(row) ?? [];
  const indent = Bun.stringWidth(label);
  if (width - indent < NARROWEST_COLUMN) return row;
  return label + Bun.wrapAnsi(description, width - indent).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

export async function renderHelp(path: readonly string[], node: CommandNode): Promise<string> {
  const name = ["fable", ...path].join(" ");
  const usage = await renderUsage({
    meta: { name },
    ...("commands" in node ? subcommandsOf(node) : argumentsOf(node)),
  });
  const width = Math.min(process.stdout.columns || WIDEST, WIDEST);
  // citty's first four lines are a title and a synopsis that cannot show `--` or repeated operands.
  const tables = usage.split("\n").slice(4);
  const help = [
    Bun.wrapAnsi(node.summary, width),
    "commands" in node ? "" : Bun.wrapAnsi(node.details ?? "", width),
    `${paint.heading("USAGE")} ${synopsis(path, node)}`,
    tables
      .map((row) => wrapRow(row.trimEnd(), width))
      .join("\n")
      .trim(),
    [paint.heading("EXAMPLES"), "", ...node.examples.map((example) => `  ${example}`)].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
  return usesColour(process.stdout) ? help : Bun.stripANSI(help).replace(/ +$/gm, "");
}
