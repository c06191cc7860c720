import { CONFIG_SUMMARIES } from "../project/state/folders.ts";

const SETTINGS_NAME =
  /(^|[/\\])(\.fable|\.claude)([/\\][\w.]*\*[\w.]*)?$|(config|fable)\.jsonc$|settings[\w.*]*\.json$|[/\\]guard-\w+\.jsonl$/i;

/** A test by name alone, so that ordinary writes never load the code that looks closer. */
export function mayBeSettings(path: string): boolean {
  return SETTINGS_NAME.test(path) || path.includes(CONFIG_SUMMARIES);
}
