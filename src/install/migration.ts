import { basename, dirname, join } from "node:path";
import { removeValue, setValue } from "../claude/json-splice.ts";
import { type Settings, settingsIn } from "../claude/settings-file.ts";
import { enabledPlugins, type HookEntry, hookEntries } from "../claude/settings-hooks.ts";
import { textOrNothing } from "../claude/settings-layers.ts";
import { oneLine } from "../system/wording.ts";
import { KITS, type Kit } from "./kits.ts";
import type { Site } from "./site.ts";
import { removeHooks } from "./wiring.ts";

function scriptOf(kit: Kit, { words }: HookEntry): string | undefined {
  return kit.script.exec(words.join(" ").replaceAll("\\", "/"))?.[1];
}

function pluginsOf({ plugin }: Kit, settings: Settings): string[] {
  return plugin ? enabledPlugins(settings, plugin) : [];
}

function hasStyleOf({ outputStyle: own }: Kit, { outputStyle }: Settings): boolean {
  // A plugin's style is named `plugin:style`.
  return typeof outputStyle === "string" && outputStyle.toLowerCase().split(":").at(-1) === own;
}

/** A line for each kit that these settings still run, naming its parts. */
export function kitsAtWork(settings: Settings): string[] {
  return KITS.flatMap((kit) => {
    const hooks = hookEntries(settings).flatMap((entry) => {
      const script = scriptOf(kit, entry);
      return script ? [`${basename(script)} on ${oneLine(entry.event)}`] : [];
    });
    const parts = [
      ...hooks,
      ...pluginsOf(kit, settings).map((id) => `the plugin ${oneLine(id)}`),
      ...(hasStyleOf(kit, settings) ? ["its output style"] : []),
    ];
    return parts.length > 0 ? [`${kit.name} (${parts.join(", ")})`] : [];
  });
}

/** The settings text with exactly what `kitsAtWork` names switched off. */
export function withoutKits(text: string): string {
  let rest = removeHooks(text, (entry) => KITS.some((kit) => scriptOf(kit, entry)));
  const settings = settingsIn(text);
  for (const kit of KITS) {
    for (const id of pluginsOf(kit, settings)) rest = setValue(rest, ["enabledPlugins", id], false);
    if (hasStyleOf(kit, settings)) rest = removeValue(rest, ["outputStyle"]);
  }
  return rest;
}

export function kitThatShips(promptName: string): string | undefined {
  return KITS.find(({ clashes }) => clashes?.includes(promptName))?.name;
}

/** CLAUDE.md is the user's own text, so a kit's block there is only pointed out. */
export function memoryBlocks(sites: readonly Site[]): string[] {
  const folders = sites.flatMap(({ scope, folder }) => (scope === "user" ? [folder] : [folder, dirname(folder)]));
  return [...new Set(folders)].flatMap((folder) => {
    const path = join(folder, "CLAUDE.md");
    return KITS.filter(({ memoryMarker }) => memoryMarker && textOrNothing(path).includes(memoryMarker)).map(
      ({ name, memoryMarker }) =>
        `${path} still loads ${name}'s doctrine beside fable's. Delete the block that starts with "${memoryMarker}".`,
    );
  });
}
