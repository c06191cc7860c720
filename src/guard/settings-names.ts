import { isSettingsName } from "../clients/files.ts";
import { CONFIG_SUMMARIES } from "../project/state/folders.ts";

const OWN_NAME = /^\.fable$|(config|fable)\.jsonc$|^guard-\w+\.jsonl$/i;

/** A test by name alone, so that ordinary writes never load the code that looks closer. */
export function mayBeSettings(path: string): boolean {
  const [name = "", folder = ""] = path.split(/[/\\]/).reverse();
  const isNamed = (part: string): boolean => OWN_NAME.test(part) || isSettingsName(part);
  return (
    isNamed(name) ||
    (name.includes("*") && (isNamed(folder) || name.endsWith(".json"))) ||
    path.includes(CONFIG_SUMMARIES)
  );
}
