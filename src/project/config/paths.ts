import { userConfigFolder } from "../../clients/index.ts";
import { inside } from "../../system/paths.ts";

export const PROJECT_CONFIG = "config.jsonc";

export function userConfigPath(): string | undefined {
  const folder = userConfigFolder();
  return folder && inside(folder, "fable.jsonc");
}
