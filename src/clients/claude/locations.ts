import { absolutePath, homeDirectory, inside } from "../../system/paths.ts";

/** Claude Code's per-user folder. Undefined when neither `CLAUDE_CONFIG_DIR` nor a home is set. */
export function claudeConfigDirectory(): string | undefined {
  if (process.env.CLAUDE_CONFIG_DIR) return absolutePath(process.env.CLAUDE_CONFIG_DIR);
  const home = homeDirectory();
  return home && inside(absolutePath(home), ".claude");
}

/** The session whose shell started this command, if any. */
export function enclosingSessionId(): string | undefined {
  return process.env.CLAUDE_CODE_SESSION_ID || process.env.FABLE_SESSION_ID || undefined;
}
