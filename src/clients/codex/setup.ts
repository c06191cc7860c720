import { join } from "node:path";
import { hintAt, posixLine, powershellLine } from "../hook-line.ts";
import { plainSkills } from "../plain-prompts.ts";
import { syntaxFaults } from "../settings-file.ts";
import type { ClientSetup, Scope, ScopeFiles } from "../setup.ts";
import { codex } from "./client.ts";
import { checkTrust, HOW_TO_TRUST } from "./trust.ts";

/**
 * Codex trusts an entry by a hash of it, and skips a changed one without a word. So these do not derive from the rules,
 * have no matcher, and must never change. An event may be added.
 */
const TIMEOUT_SECONDS = {
  SessionStart: 30,
  UserPromptSubmit: 30,
  PreToolUse: 30,
  PostToolUse: 30,
  SubagentStop: 30,
  Stop: 30,
  SessionEnd: 3,
};

function filesIn(scope: Scope, folder: string, instructionsFolder: string): ScopeFiles {
  return {
    scope,
    folder,
    settingsPath: join(folder, "hooks.json"),
    instructionsPath: join(instructionsFolder, "AGENTS.md"),
  };
}

export const setup: ClientSetup = {
  program: { name: "codex", testedVersion: "0.177.3", update: "npm install -g @openai/codex" },
  scopes(root) {
    const user = codex.files.userFolder();
    return [...(user ? [filesIn("user", user, user)] : []), filesIn("project", join(root, ".codex"), root)];
  },
  reachesSubfolders: true,
  hooks: (program) =>
    Object.entries(TIMEOUT_SECONDS).map(([event, timeout]) => {
      const call = { program, client: codex.id, hint: hintAt(event) };
      return [
        event,
        { hooks: [{ type: "command", command: posixLine(call), commandWindows: powershellLine(call), timeout }] },
      ];
    }),
  prompts: plainSkills,
  faults: syntaxFaults,
  obstacles: () => [],
  trust: { scopes: ["user", "project"], howTo: HOW_TO_TRUST, isOfEachEntry: true, check: checkTrust },
};
