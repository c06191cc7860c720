import { basename, dirname, join } from "node:path";
import { removeValue, setValue } from "../claude/json-splice.ts";
import { readSettingsFile, type Settings, settingsIn } from "../claude/settings-file.ts";
import { enabledPlugins, type HookEntry, hookEntries } from "../claude/settings-hooks.ts";
import { textOrNothing } from "../claude/settings-layers.ts";
import { statOf } from "../system/files.ts";
import { oneLine } from "../system/wording.ts";
import { type Change, change, textChanges } from "./changes.ts";
import { KITS, type Kit } from "./kits.ts";
import { readManifest } from "./manifest.ts";
import { isLink, procedureFiles, promptState } from "./prompts.ts";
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

/** A kit's prompts in the project, which would win over ours of the same name at user scope. */
function shadowingFiles(sites: readonly Site[]): { kit: string; path: string }[] {
  const inProject = sites.filter(({ scope }) => scope !== "user");
  const folder = inProject[0]?.folder;
  if (!folder) return [];
  return [...procedureFiles()].flatMap(([name, content]) => {
    const kit = kitThatShips(name);
    if (!kit || !statOf(join(folder, name))?.isFile() || isLink(join(folder, name))) return [];
    const recorded = inProject.flatMap((site) => readManifest(site)?.files[name] ?? []);
    return promptState(folder, name, content, recorded) === "foreign" ? [{ kit, path: join(folder, name) }] : [];
  });
}

/** CLAUDE.md is the user's own text, so a kit's block there is only pointed out. */
export function memoryBlocks(sites: readonly Site[]): { problem: string; fix: string }[] {
  const folders = sites.flatMap(({ scope, folder }) => (scope === "user" ? [folder] : [folder, dirname(folder)]));
  return [...new Set(folders)].flatMap((folder) => {
    const path = join(folder, "CLAUDE.md");
    return KITS.filter(({ memoryMarker }) => memoryMarker && textOrNothing(path).includes(memoryMarker)).map(
      ({ name, memoryMarker }) => ({
        problem: `${path} still loads ${name}'s doctrine beside fable's.`,
        fix: `Delete the block that starts with "${memoryMarker}".`,
      }),
    );
  });
}

interface Migration {
  /** Outside the scope's own settings and prompts, which the install itself rewrites. */
  readonly changes: readonly Change[];
  /** What would fire twice or stand in the way, a line each. */
  readonly found: readonly string[];
}

/** Looks through every scope that applies in the project. Changes are planned only when `migrate` is set. */
export function planMigration(site: Site, sites: readonly Site[], migrate: boolean): Migration {
  const wired = sites
    .map(({ settingsPath: path }) => ({ path, kits: kitsAtWork(settingsIn(textOrNothing(path))) }))
    .filter(({ kits }) => kits.length > 0);
  // Without its kit at work, such a file is more likely the project's own variant of our prompt.
  const isAtWork = ({ kit }: { kit: string }): boolean =>
    wired.some(({ kits }) => kits.some((line) => line.startsWith(`${kit} (`)));
  const shadowing = site.scope === "user" ? shadowingFiles(sites).filter(isAtWork) : [];
  const found = [
    ...wired.flatMap(({ path, kits }) => kits.map((kit) => `${kit} in ${path}`)),
    ...shadowing.map(({ kit, path }) => `${kit} (${path}, in the way of fable's own)`),
  ];
  if (!migrate) return { found, changes: [] };
  const unhooked = wired
    .filter(({ path }) => path !== site.settingsPath)
    .map(({ path }) => readSettingsFile(path))
    .flatMap((file) => textChanges(file, withoutKits(file.content?.text ?? "")));
  return { found, changes: [...unhooked, ...shadowing.map(({ path }) => change(path, undefined, true))] };
}
