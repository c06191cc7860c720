import { absolutePath, homeDirectory, inside } from "../../system/paths.ts";
import type { Client, Reply } from "../client.ts";
import type { HookEvent } from "../event.ts";
import { Payload } from "../payload.ts";
import { UNKNOWN_SESSION } from "../transcript.ts";
import { readEvent } from "./events.ts";

/** Codex drops a reply that has a key it does not know, and runs the command after an "ask". */
function reply({ name }: HookEvent, { decision, forModel, forUser }: Reply): string {
  const isCall = name === "PreToolUse";
  const context = name === "Stop" || name === "SubagentStop" ? undefined : forModel;
  const specific = {
    hookEventName: name === "PostToolUseFailure" ? "PostToolUse" : name,
    ...(isCall && decision && { permissionDecision: "deny", permissionDecisionReason: decision.reason }),
    additionalContext: context,
  };
  const printed = JSON.stringify({
    ...(!isCall && decision && { decision: "block", reason: decision.reason }),
    hookSpecificOutput: context || (isCall && decision) ? specific : undefined,
    systemMessage: forUser,
  });
  return printed === "{}" || name === "SessionEnd" ? "" : printed;
}

export const codex: Client = {
  id: "codex",
  name: "Codex",
  files: {
    projectFolder: ".codex",
    userFolder() {
      const home = homeDirectory();
      return process.env.CODEX_HOME
        ? absolutePath(process.env.CODEX_HOME)
        : home && inside(absolutePath(home), ".codex");
    },
    settings: ["hooks.json"],
    switches: [],
    instructions: ["AGENTS.md"],
  },
  sessionVariable: "CODEX_SESSION_ID",
  replyCap: 9000,
  read: (source) => readEvent(new Payload(source, codex)),
  reply,
  session: async () => UNKNOWN_SESSION,
  setup: async () => (await import("./setup.ts")).setup,
};
