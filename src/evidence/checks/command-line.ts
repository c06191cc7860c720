import { type Command, type Dialect, texts } from "../../shell/command.ts";
import { readCommands } from "../../shell/read.ts";
import { homeDirectory } from "../../system/paths.ts";

/** They only set the stage for other commands. */
const PREPARES = /^(?:|cd|pushd|popd|set|export|source|\.|set-location)$/;

/** Not SHA-256, which costs more to start than an ordinary hook may spend. */
export function keyOf(text: string): string {
  return Bun.hash.xxHash64(text).toString(16);
}

/** The commands that a line runs. The reader also lists the acceptance command that `fable card add` only stores. */
export async function commandsOf(line: string, cwd: string, dialect: Dialect = "bash"): Promise<readonly Command[]> {
  const { commands } = await readCommands(line, dialect, { cwd, home: homeDirectory(), env: process.env });
  if (!line.includes("--accept")) return commands;
  return commands.filter(({ wrappers, decidesStatus }) => decidesStatus || !wrappers.includes("fable"));
}

export function doesWork({ program }: Command): boolean {
  return !PREPARES.test(program);
}

function spelling({ program, args }: Command): string {
  return [program, ...texts(args)].join(" ");
}

/** Names a command without its wrappers and redirections, so that nothing of its text needs storing. */
export function commandKey(command: Command): string {
  return keyOf(`${command.pipedFrom ? commandKey(command.pipedFrom) : ""}|${spelling(command)}`);
}

export function lineKey(line: string): string {
  return keyOf(line.replace(/\s+/g, " ").trim());
}
