import { type Command, type Dialect, texts } from "../shell/command.ts";
import { readCommands } from "../shell/read.ts";
import { homeDirectory } from "../system/paths.ts";

/** They only set the stage for other commands. */
const PREPARES = /^(?:|cd|pushd|popd|set|export|source|\.|set-location)$/;

/** The commands that a line runs. The reader also lists the acceptance command that `fable card add` only stores. */
export async function commandsOf(line: string, cwd: string, dialect: Dialect = "bash"): Promise<readonly Command[]> {
  const { commands } = await readCommands(line, dialect, { cwd, home: homeDirectory(), env: process.env });
  if (!line.includes("--accept")) return commands;
  return commands.filter(({ wrappers, decidesStatus }) => decidesStatus || !wrappers.includes("fable"));
}

export function doesWork({ program }: Command): boolean {
  return !PREPARES.test(program);
}

/** Whether a command is one of fable's that runs checks or acceptance commands. */
export function runsThroughFable({ program, args, wrappers }: Command): boolean {
  return wrappers.includes("fable") || (program === "fable" && /^(?:check|card done)\b/.test(texts(args).join(" ")));
}
