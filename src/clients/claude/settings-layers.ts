// The settings files that apply in a project, read for a look only. Nothing here throws.
import { join } from "node:path";
import { readTextFile } from "../../system/files.ts";
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";
import { claudeConfigDirectory } from "./locations.ts";

/** Set by an administrator, and stronger than every other file. */
export function managedSettingsPath(): string {
  const name = "managed-settings.json";
  if (process.platform === "win32") return join(process.env.ProgramFiles ?? "C:\\Program Files", "ClaudeCode", name);
  return join(process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code", name);
}

/** Empty for a file that is missing or cannot be read. */
export function textOrNothing(path: string): string {
  try {
    return readTextFile(path)?.text ?? "";
  } catch {
    return "";
  }
}

/** A key's value in the strongest file that sets it, and that file. */
export function effectiveSetting(root: string, key: string): { value: unknown; path: string } | undefined {
  const user = claudeConfigDirectory();
  const strongestFirst = [
    managedSettingsPath(),
    join(root, ".claude", "settings.local.json"),
    join(root, ".claude", "settings.json"),
    ...(user ? [join(user, "settings.json")] : []),
  ];
  for (const path of strongestFirst) {
    const settings = parseJson(textOrNothing(path));
    if (isRecord(settings) && key in settings) return { value: settings[key], path };
  }
  return undefined;
}

/** In lower case, as the client ignores case here. */
export function outputStyleIn(root: string): string | undefined {
  return asShape(text, effectiveSetting(root, "outputStyle")?.value)?.toLowerCase();
}
