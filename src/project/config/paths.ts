import { claudeConfigDirectory } from "../../clients/claude/locations.ts";
import { inside } from "../../system/paths.ts";

export const PROJECT_CONFIG = "config.jsonc";

export function userConfigPath(): string | undefined {
  const folder = claudeConfigDirectory();
  return folder && inside(folder, "fable.jsonc");
}
