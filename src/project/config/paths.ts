// Where config comes from. The quick path needs this much, and loads nothing else of the config.
import { userConfigFolder } from "../../clients/index.ts";
import { inside } from "../../system/paths.ts";

export const PROJECT_CONFIG = "config.jsonc";
export const READ_ONLY_AGENT_VARIABLES = ["FABLE_READONLY_AGENTS", "HARDMODE_READONLY_AGENTS"];

export function userConfigPath(): string | undefined {
  const folder = userConfigFolder();
  return folder && inside(folder, "fable.jsonc");
}
