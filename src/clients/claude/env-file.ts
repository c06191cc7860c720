import { appendFileSync } from "node:fs";
import { shellQuote } from "../../system/shell.ts";

/**
 * At SessionStart, sets variables for the shells of the session and its subagents; undefined unsets one. Unlike a prefix
 * on each command, this leaves what permission rules match as it is.
 */
export function exportToShells(variables: Readonly<Record<string, string | undefined>>): void {
  const path = process.env.CLAUDE_ENV_FILE;
  if (!path) return;
  const lines = Object.entries(variables).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${shellQuote(value)}`,
  );
  // Another hook may have left the file without a final line end.
  appendFileSync(path, `\n${lines.join("\n")}\n`);
}
