import { type SettingsFault, settingsFaults } from "../../clients/claude/settings-faults.ts";
import { settingsIn } from "../../clients/claude/settings-file.ts";
import { enabledPlugins, hookEntries } from "../../clients/claude/settings-hooks.ts";
import { textOrNothing } from "../../clients/claude/settings-layers.ts";
import { errorMessage } from "../../system/errors.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { type Manifest, readManifest } from "../manifest.ts";
import { PLUGIN_NAME } from "../plugin.ts";
import { isOurEntry } from "../program.ts";
import { type Site, sitesFor } from "../site.ts";
import type { Layer, Survey } from "./finding.ts";

export function faultsOf(path: string): SettingsFault[] {
  try {
    const content = readTextFile(path);
    return content ? settingsFaults(content) : [];
  } catch (error) {
    return [{ problem: `unreadable (${errorMessage(error)})`, fix: "Make it a file that you can read." }];
  }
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
  return {
    site,
    exists: statOf(site.settingsPath) !== undefined,
    settings,
    faults: faultsOf(site.settingsPath),
    manifest,
    entries: hookEntries(settings).filter((entry) => isOurEntry(entry, manifest?.program)),
  };
}

/** A key that holds an object, as the client merges it from the files that it loads. */
export function mergedSetting(layers: readonly Layer[], key: string): Record<string, unknown> {
  return Object.assign({}, ...layers.filter(({ faults }) => faults.length === 0).map(({ settings }) => settings[key]));
}

export function takeSurvey(root: string): Survey {
  const layers = sitesFor(root).map(readLayer);
  return {
    root,
    layers,
    installs: layers.filter(({ entries, manifest }) => entries.length > 0 || manifest),
    plugin: enabledPlugins({ enabledPlugins: mergedSetting(layers, "enabledPlugins") }, PLUGIN_NAME)[0],
  };
}
