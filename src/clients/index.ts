import { claude } from "./claude/client.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex/client.ts";
import { copilot } from "./copilot/client.ts";
import { gemini } from "./gemini/client.ts";

export {
  chosenBash,
  claudeConfigDirectory as userConfigFolder,
  openedFolder,
  PROJECT_FILES,
  variablesForFolder,
} from "./claude/locations.ts";
export { probePayload, readStatusPayload } from "./claude/payload.ts";

export const CLIENTS: readonly Client[] = [claude, codex, copilot, gemini];

/** A bare `fable hook` answers this one. */
export const DEFAULT_CLIENT: Client = claude;

/** The session whose shell started this command, if any. */
export function enclosingSessionId(): string | undefined {
  const names = [...CLIENTS.flatMap(({ sessionVariable }) => sessionVariable ?? []), "FABLE_SESSION_ID"];
  return names.map((name) => process.env[name]).find(Boolean);
}

/** The variables that these project folders have the client set, as name and value. */
export async function projectVariables(roots: readonly string[]): Promise<[string, string][]> {
  return (await import("./claude/settings-layers.ts")).projectVariables(roots);
}

export function findClient(id: string | undefined): Client | undefined {
  return CLIENTS.find((client) => client.id === id);
}
