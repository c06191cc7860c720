import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";

export { claudeConfigDirectory as userConfigFolder, enclosingSessionId } from "./claude/locations.ts";

/** A bare `fable hook` answers this one. */
export const DEFAULT_CLIENT: Client = claude;
