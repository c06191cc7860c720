import type { SettingsFault } from "../../clients/claude/settings-faults.ts";
import type { Settings } from "../../clients/claude/settings-file.ts";
import type { HookEntry } from "../../clients/claude/settings-hooks.ts";
import type { Manifest } from "../manifest.ts";
import type { Site } from "../site.ts";

/** How far back errors and payloads still count. */
export const RECENT_DAYS = 7;

/** Only `broken` means that fable, or a part of it, does not run. */
export type Finding =
  | { readonly status: "ok"; readonly message: string }
  | { readonly status: "warning" | "broken"; readonly message: string; readonly fix: string };

export function ok(message: string): Finding {
  return { status: "ok", message };
}

export function warning(message: string, fix: string): Finding {
  return { status: "warning", message, fix };
}

export function broken(message: string, fix: string): Finding {
  return { status: "broken", message, fix };
}

/** One scope's files, as far as they can be read. */
export interface Layer {
  readonly site: Site;
  readonly exists: boolean;
  /** What the file says, even if `faults` keep the client from loading it. */
  readonly settings: Settings;
  readonly faults: readonly SettingsFault[];
  readonly manifest: Manifest | undefined;
  /** Our own hooks in it. */
  readonly entries: readonly HookEntry[];
}

/** What every check starts from. */
export interface Survey {
  readonly root: string;
  /** From the weakest to the strongest. */
  readonly layers: readonly Layer[];
  /** The layers that have our hooks, or a record of an install. */
  readonly installs: readonly Layer[];
  /** Our plugin's id, if it is switched on. */
  readonly plugin: string | undefined;
}
