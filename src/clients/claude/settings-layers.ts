// The settings files that apply in a project, read for a look only. Nothing here throws.
import { join } from "node:path";
import { folderEntries } from "../../system/files.ts";
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import { textOrNothing } from "../settings-file.ts";
import type { ScopeFiles } from "../setup.ts";
import { claudeConfigDirectory, openedFolder } from "./locations.ts";

function managedFolder(): string {
  if (process.platform === "win32") return join(process.env.ProgramFiles ?? "C:\\Program Files", "ClaudeCode");
  return process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
}

/** Set by an administrator, and stronger than every other file. From the weakest to the strongest. */
export function managedSettingsPaths(): string[] {
  const dropIns = join(managedFolder(), "managed-settings.d");
  const names = folderEntries(dropIns).filter((name) => name.endsWith(".json") && !name.startsWith("."));
  return [join(managedFolder(), "managed-settings.json"), ...names.sort().map((name) => join(dropIns, name))];
}

export function scopes(root: string): ScopeFiles[] {
  const [user, folder] = [claudeConfigDirectory(), join(root, ".claude")];
  return [
    ...(user ? [{ scope: "user", folder: user, settingsPath: join(user, "settings.json") } as const] : []),
    { scope: "project", folder, settingsPath: join(folder, "settings.json") },
    { scope: "local", folder, settingsPath: join(folder, "settings.local.json") },
  ];
}

/** A key's value in each file that sets it, the strongest first. */
export function valuesOf(root: string, key: string): { value: unknown; path: string }[] {
  const paths = [...scopes(root).map(({ settingsPath }) => settingsPath), ...managedSettingsPaths()];
  return paths.reverse().flatMap((path) => {
    const settings = parseJson(textOrNothing(path));
    return isRecord(settings) && key in settings ? [{ value: settings[key], path }] : [];
  });
}

/** In lower case, as the client ignores case here. */
export function outputStyleIn(root: string): string | undefined {
  return asShape(text, valuesOf(root, "outputStyle")[0]?.value)?.toLowerCase();
}

/** A clone can bring a local settings file too, so both count as the project's. */
export function projectVariables(roots: readonly string[]): [string, string][] {
  return [...new Set([...roots, openedFolder() ?? []].flat())]
    .flatMap((root) => ["settings.json", "settings.local.json"].map((name) => join(root, ".claude", name)))
    .map((path) => parseJson(textOrNothing(path)))
    .flatMap((settings) => (isRecord(settings) && isRecord(settings.env) ? Object.entries(settings.env) : []))
    .map(([name, value]) => [name, String(value)]);
}

/** An administrator's change cannot be refused, so that file is never named. */
export function fileThatStopsHooks(cwd: string): string | undefined {
  const [strongest] = valuesOf(openedFolder() ?? cwd, "disableAllHooks");
  return strongest?.value === true && !managedSettingsPaths().includes(strongest.path) ? strongest.path : undefined;
}
