import { absolutePath, homeDirectory, inside } from "../../system/paths.ts";
import type { Client, Reply } from "../client.ts";
import type { HookEvent } from "../event.ts";
import { Payload } from "../payload.ts";
import { UNKNOWN_SESSION } from "../transcript.ts";
import { EVENT_NAMES, readEvent, TOOL_PATTERNS } from "./events.ts";

/** A question would hang a headless run, and no payload tells whether it is one. So it is a denial. */
function reply({ name }: HookEvent, { decision, forModel, forUser }: Reply): string {
  const hookEventName = EVENT_NAMES[name === "PostToolUseFailure" ? "PostToolUse" : name];
  const printed = JSON.stringify({
    ...(decision && { decision: "deny", reason: decision.reason }),
    hookSpecificOutput: forModel ? { hookEventName, additionalContext: forModel } : undefined,
    systemMessage: forUser,
  });
  return printed === "{}" ? "" : printed;
}

export const gemini: Client = {
  id: "gemini",
  name: "Gemini CLI",
  files: {
    projectFolder: ".gemini",
    userFolder() {
      const home = process.env.GEMINI_CLI_HOME || homeDirectory();
      return home && inside(absolutePath(home), ".gemini");
    },
    settings: ["settings.json"],
    readsComments: true,
    switches: ["hooksConfig"],
    instructions: ["GEMINI.md"],
  },
  replyCap: 9000,
  stampsEvents: true,
  read: (source) => readEvent(new Payload(source, gemini)),
  reply,
  matchers: (_, kinds) => [`^(${kinds.flatMap((kind) => TOOL_PATTERNS[kind] ?? []).join("|")})$`],
  session: async () => UNKNOWN_SESSION,
  setup: async () => (await import("./setup.ts")).setup,
};
