import { absolutePath, homeDirectory, inside, portableRelative, realPath } from "../../system/paths.ts";
import type { ClientFiles } from "../client.ts";

/** Claude Code's per-user folder. Undefined when neither `CLAUDE_CONFIG_DIR` nor a home is set. */
export function claudeConfigDirectory(): string | undefined {
  if (process.env.CLAUDE_CONFIG_DIR) return absolutePath(process.env.CLAUDE_CONFIG_DIR);
  const home = homeDirectory();
  return home && inside(absolutePath(home), ".claude");
}

/** The folder that the session was started in. Only hooks are told, by Copilot and Gemini too. */
export function openedFolder(): string | undefined {
  return process.env.CLAUDE_PROJECT_DIR || undefined;
}

/** Makes a hook take this folder for both the opened one and the user's. */
export function variablesForFolder(folder: string): Record<string, string> {
  return { CLAUDE_CONFIG_DIR: folder, CLAUDE_PROJECT_DIR: folder };
}

/** The Git Bash that the user has named for it on Windows. */
export function chosenBash(): string | undefined {
  return process.env.CLAUDE_CODE_GIT_BASH_PATH;
}

/** What `fable init` sets up for it, from a project's top. */
export const PROJECT_FILES = {
  instructions: "CLAUDE.md",
  /** It reads these in that one's place, and AGENTS.md only while there is no CLAUDE.md. */
  otherInstructions: [".claude/CLAUDE.md", "AGENTS.md"],
  /** It ignores the allow rules of the shared file until a workspace is trusted, and so in every headless run. */
  personalSettings: ".claude/settings.local.json",
  agents: ".claude/agents",
} as const;

export const files: ClientFiles = {
  projectFolder: ".claude",
  userFolder: claudeConfigDirectory,
  settings: ["settings.json", "settings.local.json"],
  ownState: ["worktrees", "settings.local.json"],
  switches: ["disableAllHooks"],
  instructions: ["CLAUDE.md", "CLAUDE.local.md"],
  isMemory(path, inProject) {
    if (/(^|[/\\])\.claude[/\\]agent-memory(-local)?[/\\]/i.test(inProject)) return true;
    const user = /memory/i.test(path) && claudeConfigDirectory();
    const folders = user ? [user, realPath(user)] : [];
    return folders.some((folder) => /^(projects\/[^/]+\/|agent-)?memory\//i.test(portableRelative(folder, path)));
  },
};
