import { join } from "node:path";
import { isWithin, realPath } from "../../system/paths.ts";
import { asShape, listOf, text } from "../../system/shape.ts";
import { MISSING_PROGRAM, posixLine, powershellLine } from "../hook-line.ts";
import { plainSkills } from "../plain-prompts.ts";
import { syntaxFaults, userSettings } from "../settings-file.ts";
import { broken, type ClientSetup, type Finding, ok, type Scope, type ScopeFiles } from "../setup.ts";
import { copilot, progressLine } from "./client.ts";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop", "SessionEnd"];
const HOW_TO_TRUST =
  "Copilot CLI runs a project's hooks only in a trusted folder: start `copilot` there and trust it for good.";

function filesIn(scope: Scope, folder: string, instructionsPath: string): ScopeFiles {
  return { scope, folder, settingsPath: join(folder, "hooks", "fable.json"), instructionsPath };
}

function checkTrust(root: string): Finding {
  const folders = asShape(listOf(text), userSettings(copilot, "config.json").trustedFolders) ?? [];
  const isTrusted =
    process.env.COPILOT_ALLOW_ALL === "true" || folders.some((folder) => isWithin(realPath(root), realPath(folder)));
  return isTrusted ? ok(`Copilot CLI trusts ${root}`) : broken(`Copilot CLI does not trust ${root}.`, HOW_TO_TRUST);
}

export const setup: ClientSetup = {
  program: { name: "copilot", testedVersion: "1.0.102", update: "npm install -g @github/copilot" },
  scopes(root) {
    const user = copilot.files.userFolder();
    return [
      ...(user ? [filesIn("user", user, join(user, "copilot-instructions.md"))] : []),
      filesIn("project", join(root, ".github"), join(root, "AGENTS.md")),
    ];
  },
  reachesSubfolders: true,
  requiredKeys: { version: 1 },
  hooks: (program, wanted) =>
    [
      ...wanted.filter(({ event }) => EVENTS.includes(event)),
      { event: "Notification", matcher: "shell_completed", timeoutSeconds: 20 },
    ].map(({ event, matcher, timeoutSeconds: timeoutSec }) => {
      const call = {
        program,
        client: copilot.id,
        hint: event === "SessionStart" ? progressLine(MISSING_PROGRAM) : undefined,
      };
      return [
        event,
        {
          type: "command",
          ...(matcher && { matcher }),
          bash: posixLine(call),
          powershell: powershellLine(call),
          timeoutSec,
        },
      ];
    }),
  prompts: plainSkills,
  faults: syntaxFaults,
  obstacles: () =>
    userSettings(copilot, "settings.json").disableAllHooks === true
      ? [broken("Copilot CLI's settings.json sets disableAllHooks, so no hook runs.", "Remove that key.")]
      : [],
  trust: { scopes: ["project"], howTo: HOW_TO_TRUST, check: checkTrust },
};
