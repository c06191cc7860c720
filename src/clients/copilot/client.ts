import { absolutePath, homeDirectory, inside } from "../../system/paths.ts";
import type { Client, Reply } from "../client.ts";
import type { HookEvent } from "../event.ts";
import { Payload } from "../payload.ts";
import { UNKNOWN_SESSION } from "../transcript.ts";
import { readEvent, TOOL_PATTERNS } from "./events.ts";

/** The user sees no part of a reply, only such a line in front of it. */
export function progressLine(message: string): string {
  return JSON.stringify({ type: "progress", message });
}

/** A question is safe here: without a terminal it counts as a denial. */
function reply({ name }: HookEvent, { decision, forModel, forUser }: Reply): string {
  const verdict =
    name === "PreToolUse"
      ? { permissionDecision: decision?.kind === "ask" ? "ask" : "deny", permissionDecisionReason: decision?.reason }
      : { decision: "block", reason: decision?.reason };
  const printed = JSON.stringify({ ...(decision && verdict), additionalContext: forModel });
  return [forUser && progressLine(forUser), printed !== "{}" && printed].filter(Boolean).join("\n");
}

export const copilot: Client = {
  id: "copilot",
  name: "Copilot CLI",
  files: {
    projectFolder: ".github",
    userFolder() {
      const home = homeDirectory();
      return process.env.COPILOT_HOME
        ? absolutePath(process.env.COPILOT_HOME)
        : home && inside(absolutePath(home), ".copilot");
    },
    settings: ["hooks/fable.json", "settings.json", "copilot/settings.json"],
    switches: ["disableAllHooks"],
    instructions: ["AGENTS.md", "copilot-instructions.md"],
  },
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  replyCap: 9000,
  stampsEvents: true,
  // The variable alone would also be set for a Claude Code that was started in one of Copilot's shells.
  isSender: (source) => process.env.COPILOT_CLI === "1" && "timestamp" in new Payload(source, copilot).fields,
  read: (source) => readEvent(new Payload(source, copilot)),
  reply,
  matchers(event, kinds) {
    const patterns = kinds.flatMap((kind) => TOOL_PATTERNS[kind] ?? []);
    const polls = event === "PostToolUse" ? ["read_bash", "read_powershell"] : [];
    return [[...patterns, ...polls].join("|")];
  },
  session: async () => UNKNOWN_SESSION,
  setup: async () => (await import("./setup.ts")).setup,
};
