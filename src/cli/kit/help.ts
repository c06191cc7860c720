import { type CommandDef, renderUsage } from "citty";
import type { Arg } from "./arguments.ts";
import type { Command } from "./command.ts";
import { paint, usesColour } from "./output.ts";

const WIDEST = 100;
const NARROWEST_COLUMN = 20;

/** Such as `ID`, `WORDS…` or `-- PATH…`. */
export function positionalLabel(name: string, { afterDashes, multiple }: Arg): string {
  return `${afterDashes ? "-- " : ""}${name.toUpperCase()}${afterDashes || multiple ? "…" : ""}`;
}

export function flagDescription({ description, multiple }: Arg): string {
  return multiple ? `${description} (repeatable)` : description;
}

/** citty leaves a long description on one line. Here it goes on below itself, unless too little room is left. */
function wrapRow(row: string, width: number): string {
  const [, label = "", description = row] = /^( +\S.*? {2,}(?=\S))(.+)/.exec(row) ?? [];
  const indent = Bun.stringWidth(label);
  if (width - indent < NARROWEST_COLUMN) return row;
  return label + Bun.wrapAnsi(description, width - indent).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

/** A page of help: the text above, and the command's details and examples below. */
export function helpPage(above: string, { meta }: Command): string {
  const width = Math.min(process.stdout.columns || WIDEST, WIDEST);
  const rows = above.trim().split("\n");
  const page = [
    rows.map((row) => wrapRow(row.trimEnd(), width)).join("\n"),
    ...(meta.details ? [Bun.wrapAnsi(meta.details, width)] : []),
    [paint.heading("EXAMPLES"), "", ...meta.examples.map((example) => `  ${example}`)].join("\n"),
  ].join("\n\n");
  return usesColour(process.stdout) ? page : Bun.stripANSI(page).replace(/ +$/gm, "");
}

/** `name` is what is typed to run the command, such as `fable card add`. */
export async function renderHelp(name: string, command: Command): Promise<string> {
  const args = Object.entries(command.args).map(([key, arg]) =>
    arg.type === "positional" ? [positionalLabel(key, arg), arg] : [key, { ...arg, description: flagDescription(arg) }],
  );
  const shown = { ...command, meta: { ...command.meta, name }, args: Object.fromEntries(args) };
  return helpPage(await renderUsage(shown as CommandDef), command);
}
