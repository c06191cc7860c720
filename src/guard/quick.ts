// The cheap conditions of the guard's rules. The quick path asks them too, so they use no regular expression.

import { commandLines } from "../checks/receipts/commands.ts";
import type { OtherAction } from "../clients/action.ts";
import type { HookEvent } from "../clients/event.ts";
import { isSettingsName } from "../clients/files.ts";
import { CONFIG_SUMMARIES } from "../project/state/folders.ts";
import type { Journal } from "../project/state/journal.ts";
import type { Word } from "../shell/command.ts";
import { isNamed, POSIX_SHELLS, READ_INTERPRETERS } from "../shell/program-names.ts";
import { edits } from "../snapshots/edits.ts";
import { holdsAny, isListed } from "../system/characters.ts";
import { lastName } from "../system/paths.ts";
import { isRecord } from "../system/shape.ts";

const SCRIPT_RUNNERS = `${POSIX_SHELLS} ${READ_INTERPRETERS} source . pwsh powershell`;
const COMMAND_ARGUMENTS = "command commands cmd commandline command_line script";
const QUERY_ARGUMENTS = "query queries statement statements";
const OWN_READ_ONLY_AGENTS = ["explorer", "planner", "critic", "verifier", "judge", "oracle", "warden"];

/** A plugin's agents carry its name and a colon in front. */
export function isReadOnlyAgent(agentType: string | undefined, configured: readonly string[]): boolean {
  if (!agentType) return false;
  const name = agentType.slice(agentType.lastIndexOf(":") + 1);
  return (
    OWN_READ_ONLY_AGENTS.some((own) => name === `fable-${own}`) ||
    configured.includes(name) ||
    configured.includes(agentType)
  );
}

function isOwnOrClientName(name: string): boolean {
  const isOwn = name === ".fable" || name.endsWith("config.jsonc") || name.endsWith("fable.jsonc");
  return isOwn || (name.startsWith("guard-") && name.endsWith(".jsonl")) || isSettingsName(name);
}

/** By name alone, so that ordinary writes never load the code that looks closer. */
export function mayBeSettings(path: string): boolean {
  const [name = "", folder = ""] = path.toLowerCase().replaceAll("\\", "/").split("/").reverse();
  const mayMatchOne = name.includes("*") && (isOwnOrClientName(folder) || name.endsWith(".json"));
  return isOwnOrClientName(name) || mayMatchOne || path.includes(CONFIG_SUMMARIES);
}

export function mayCarryAllowCode(event: HookEvent): boolean {
  const text = "prompt" in event ? event.prompt : "action" in event && "text" in event.action ? event.action.text : "";
  return text
    .toLowerCase()
    .split("fable")
    .slice(1)
    .some((rest) => rest.trimStart().startsWith("allow"));
}

/** The word for the script that a call runs, if the session has lately written a file of that name. */
export function ownScriptRunBy(invoked: string, args: readonly Word[], journal: Journal): string | undefined {
  const runsScripts = isNamed(lastName(invoked), SCRIPT_RUNNERS);
  if (runsScripts && args.some(({ text }) => text === "-n" || text === "--check")) return undefined;
  const word = runsScripts ? args.find(({ text }) => !text.startsWith("-") && text !== "run")?.text : invoked;
  // `uv run try.py` needs no folder in front.
  if (!word || !(runsScripts || holdsAny(word, "/", "\\") || word.endsWith(".py"))) return undefined;
  const ending = `${lastName(word)}"`;
  return journal.recentWith(edits, ending)[0] || journal.recentWith(commandLines, ending)[0] ? word : undefined;
}

interface Instruction {
  readonly kind: "sql" | "command";
  readonly text: string;
}

/** What an MCP call would have its server run. Only the names of the tool and its arguments tell that from prose. */
export function instructionsIn({ server = "", tool, arguments: given }: OtherAction): Instruction[] {
  const name = tool.toLowerCase();
  if (holdsAny(name, "search", "docs", "explain", "format", "lint", "validate")) return [];
  const isForData = holdsAny(`${server.toLowerCase()} ${name}`, "sql", "query", "migrat", "postgres", "database", "db");
  const runs = holdsAny(name, "exec", "run", "shell", "bash", "command", "terminal", "process", "ssh");
  const found: Instruction[] = [];
  const waiting = Object.entries(given);
  for (const [spelled, value] of waiting) {
    const key = spelled.toLowerCase();
    if (Array.isArray(value) && key !== "command") for (const item of value) waiting.push([key, item]);
    else if (isRecord(value)) waiting.push(...Object.entries(value));
    else if (typeof value === "string" || Array.isArray(value)) {
      const isCommand = isListed(key, COMMAND_ARGUMENTS);
      const isSql =
        key.includes("sql") || ((isForData || runs) && isListed(key, QUERY_ARGUMENTS)) || (isForData && isCommand);
      if (isSql && holdsAny(String(value).toLowerCase(), "drop", "truncate", "delete", "update"))
        found.push({ kind: "sql", text: String(value) });
      if (isCommand && runs) found.push({ kind: "command", text: commandLineOf(value, given.args) });
    }
  }
  // MongoDB's server and its like have a tool for each removal.
  for (const kind of ["database", "table", "collection"]) {
    const target =
      name.startsWith("drop") && name.endsWith(kind) && (given[kind] ?? given[`${kind}_name`] ?? given.name);
    if (typeof target === "string")
      found.push({ kind: "sql", text: `DROP ${kind === "database" ? kind : "table"} ${target}` });
  }
  return found;
}

/** Some servers take the program and its arguments apart. */
function commandLineOf(command: string | unknown[], args: unknown): string {
  const words = [...(Array.isArray(command) ? command : []), ...(Array.isArray(args) ? args : [])];
  const quoted = words.map((word) => `'${String(word).replaceAll("'", "'\\''")}'`);
  return [...(Array.isArray(command) ? [] : [command]), ...quoted].join(" ");
}
