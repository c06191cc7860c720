import { atLeast, flag, listOf, text } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const READ_ONLY_AGENT_VARIABLES = ["FABLE_READONLY_AGENTS", "HARDMODE_READONLY_AGENTS"];

export const memorySettings = () => ({
  commit: setting(flag, false, {
    description: "Commit changed memory files, and nothing else, when a session ends.",
  }),
  maxBytes: setting(atLeast(1), 24_400, { description: "Size past which a MEMORY.md may not grow." }),
  privatePatterns: setting(listOf(text), [], {
    description: "Text that must not be written to memory. Case counts, and `*` is a run of non-blank characters.",
    inProject: "adds",
  }),
  readOnlyAgents: setting(listOf(text), [], {
    description: "Agents of your own that may not edit, besides fable's reviewers.",
    env: READ_ONLY_AGENT_VARIABLES,
    inProject: "adds",
  }),
});
