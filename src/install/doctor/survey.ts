import type { Client } from "../../clients/client.ts";
import { faultsOf, type Settings, settingsIn, textOrNothing } from "../../clients/settings-file.ts";
import { type HookEntry, hookEntries } from "../../clients/settings-hooks.ts";
import type { ClientSetup, Plugin, SettingsFault } from "../../clients/setup.ts";
import { statOf } from "../../system/files.ts";
import { type Manifest, readManifest } from "../manifest.ts";
import { isOurEntry } from "../program.ts";
import { type Site, setupOf, sitesFor } from "../site.ts";

/** How far back errors and payloads still count. */
export const RECENT_DAYS = 7;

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

/** What every check of one client starts from. */
export interface Survey {
  readonly root: string;
  readonly client: Client;
  readonly setup: ClientSetup;
  /** From the weakest to the strongest. */
  readonly layers: readonly Layer[];
  /** The layers that have our hooks, or a record of an install. */
  readonly installs: readonly Layer[];
  readonly plugin: Plugin | undefined;
}

function manifestIfReadable(site: Site): Manifest | undefined {
  try {
    return readManifest(site);
  } catch {
    // The check of the prompts reports it.
    return undefined;
  }
}

function readLayer(site: Site): Layer {
  const settings = settingsIn(textOrNothing(site.settingsPath));
  const manifest = manifestIfReadable(site);
  // A sandbox shows /dev/null in the place of a settings file that does not exist.
  const exists = statOf(site.settingsPath)?.isCharacterDevice() === false;
  return {
    site,
    exists,
    settings,
    faults: exists ? faultsOf(site.settingsPath, site.setup.faults) : [],
    manifest,
    entries: hookEntries(settings).filter((entry) => isOurEntry(entry, manifest?.program)),
  };
}

export function takeSurvey(root: string, client: Client): Survey {
  const setup = setupOf(client);
  const layers = sitesFor(root, client).map(readLayer);
  const installs = layers.filter(({ entries, manifest }) => entries.length > 0 || manifest);
  return { root, client, setup, layers, installs, plugin: setup.plugin?.(root) };
}
