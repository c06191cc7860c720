// The clients' own files that fable protects. An agent of one client can reach those of another, so all count.
import { inside, lastName, parentOf } from "../system/paths.ts";
import type { Client } from "./client.ts";
import { CLIENTS, openedFolder } from "./index.ts";

/** Each client's folder in a project, such as `.claude`. Copilot's is `.github`, which holds much else. */
export function clientFolders(): string[] {
  return CLIENTS.map(({ files }) => files.projectFolder);
}

/** Each client's folder for the user, as an absolute path. */
export function userFolders(): string[] {
  return CLIENTS.flatMap(({ files }) => files.userFolder() ?? []);
}

/** The names of the files that sessions read as instructions, such as `AGENTS.md`. */
export function instructionNames(): string[] {
  return [...new Set(CLIENTS.flatMap(({ files }) => files.instructions))];
}

/** The settings files, by their path from a client's folder and by their name alone. */
export function settingsNames(): string[] {
  return [...new Set(CLIENTS.flatMap(({ files }) => files.settings.flatMap((path) => [path, lastName(path)])))];
}

export function settingsPaths(
  projects: readonly (string | undefined)[],
  clients: readonly Client[] = CLIENTS,
): string[] {
  return clients.flatMap(({ files }) =>
    [files.userFolder(), ...[...projects, openedFolder()].map((root) => root && inside(root, files.projectFolder))]
      .filter((folder) => folder !== undefined)
      .flatMap((folder) => files.settings.map((path) => inside(folder, path))),
  );
}

export function ownerOfSettings(path: string): Client | undefined {
  return CLIENTS.find(({ files }) => lastName(parentOf(path)) === files.projectFolder);
}

export function hookSwitches(): string[] {
  return CLIENTS.flatMap(({ files }) => files.switches);
}

/** By name alone: a client's folder, a settings file, or a folder between the two. */
export function isSettingsName(name: string): boolean {
  const lower = name.toLowerCase();
  return CLIENTS.some(
    ({ files }) => lower === files.projectFolder || files.settings.some((path) => `/${path}/`.includes(`/${lower}/`)),
  );
}

export function mentionsInstructions(text: string): boolean {
  const lower = text.toLowerCase();
  return instructionNames().some((name) => lower.includes(name.toLowerCase()));
}

export function isClientMemory(path: string, inProject: string): boolean {
  const name = lastName(path).toLowerCase();
  return CLIENTS.some(
    ({ files }) => files.instructions.some((own) => own.toLowerCase() === name) || files.isMemory?.(path, inProject),
  );
}

/** `path` is from a project's top, in lower case and with forward slashes. */
export function isClientState(path: string): boolean {
  return CLIENTS.some(({ files }) =>
    files.ownState?.some((name) => `/${path}/`.includes(`/${files.projectFolder}/${name}/`)),
  );
}
