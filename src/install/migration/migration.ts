import { basename, join } from "node:path";
import { claude } from "../../clients/claude/client.ts";
import { enabledPlugins, procedureFiles } from "../../clients/claude/setup.ts";
import { readSettingsFile, type Settings, settingsIn, textOrNothing } from "../../clients/settings-file.ts";
import { type HookEntry, hookEntries } from "../../clients/settings-hooks.ts";
import { isLink, readTextFile, statOf } from "../../system/files.ts";
import { removeValue, setValue } from "../../system/json-splice.ts";
import { oneLine } from "../../system/wording.ts";
import { type Change, change, textChanges } from "../changes.ts";
import { readManifest } from "../manifest.ts";
import { promptState } from "../prompts.ts";
import { commandFor, hasManifest, type Site, sitesFor } from "../site.ts";
import { removeHooks } from "../wiring.ts";
import { KITS, type Kit, memoryFiles, withoutBlocks } from "./kits.ts";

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

export function kitThatShips(promptName: string): Kit | undefined {
  return KITS.find(({ clashes }) => clashes?.includes(promptName));
}

/** A part of an older kit that would fire twice or stand in the way. */
interface Leftover {
  readonly site: Site;
  /** Opens with the kit's name. */
  readonly description: string;
}

function inSettings(site: Site): Leftover[] {
  const path = site.settingsPath;
  return kitsAtWork(settingsIn(textOrNothing(path))).map((kit) => ({ site, description: `${kit} in ${path}` }));
}

function inMemoryFiles(site: Site): Leftover[] {
  return memoryFiles(site).flatMap((path) => {
    const text = textOrNothing(path);
    const kits = KITS.filter((kit) => withoutBlocks(kit, text) !== text);
    return kits.map(({ name }) => ({ site, description: `${name} (its doctrine) in ${path}` }));
  });
}

/** In every scope that applies in the project. */
export function findLeftovers(root: string): Leftover[] {
  return sitesFor(root).flatMap((site) => [...inSettings(site), ...inMemoryFiles(site)]);
}

/** The prompts of kits at work that lie in the project, where they would win over ours at user scope. */
function shadowingFiles(root: string, leftovers: readonly Leftover[]): { kit: string; path: string }[] {
  const inProject = sitesFor(root).filter(({ scope }) => scope !== "user");
  const folder = inProject[0]?.folder;
  if (!folder) return [];
  // Without its kit at work, such a file is more likely the project's own variant of our prompt.
  const isAtWork = ({ name, worksUnhooked }: Kit): boolean =>
    worksUnhooked ?? leftovers.some(({ description }) => description.startsWith(`${name} (`));
  return [...procedureFiles()].flatMap(([name, content]) => {
    const path = join(folder, name);
    const kit = kitThatShips(name);
    if (!kit || !isAtWork(kit) || !statOf(path)?.isFile() || isLink(path)) return [];
    const recorded = inProject.flatMap((site) => readManifest(site)?.files[name] ?? []);
    return promptState(folder, name, content, recorded) === "foreign" ? [{ kit: kit.name, path }] : [];
  });
}

function settingsChanges({ settingsPath }: Site): Change[] {
  const file = readSettingsFile(settingsPath);
  return file.content ? textChanges(file, withoutKits(file.content.text)) : [];
}

function memoryChanges(path: string): Change[] {
  const content = readTextFile(path);
  const rest = content && KITS.reduce((text, kit) => withoutBlocks(kit, text), content.text);
  return textChanges({ path, content }, rest);
}

const LEFT_WITHOUT = { user: "your other projects", project: "teammates who pull that change" };

/** A kit that is unhooked at a wider scope than fable's leaves someone with neither. */
function gapWarnings(site: Site): string[] {
  if (site.scope === "local" || hasManifest(site)) return [];
  return [
    `Unhooking a kit at ${site.scope} scope leaves ${LEFT_WITHOUT[site.scope]} with neither it nor fable. ${commandFor(site)} covers them.`,
  ];
}

interface Migration {
  /** Outside the scope's own settings and prompts, which the install itself rewrites. */
  readonly changes: readonly Change[];
  /** What is switched off, a line each. */
  readonly migrated: readonly string[];
  readonly warnings: readonly string[];
}

/** Without `migrate` it only names what it would switch off. */
export function planMigration(site: Site, migrate: boolean): Migration {
  if (site.client !== claude) return { changes: [], migrated: [], warnings: [] };
  const leftovers = findLeftovers(site.root);
  const shadowing = site.scope === "user" ? shadowingFiles(site.root, leftovers) : [];
  const found = [
    ...leftovers.map(({ description }) => description),
    ...shadowing.map(({ kit, path }) => `${kit} (${path}, in the way of fable's own)`),
  ];
  if (!migrate) {
    const doubled = `An older kit does the same work, which would now fire twice. ${commandFor(site, "install --migrate")} unhooks it:`;
    return { changes: [], migrated: [], warnings: found.length > 0 ? [[doubled, ...found].join("\n  ")] : [] };
  }
  const touched = [...new Set(leftovers.map((leftover) => leftover.site))];
  const others = touched.filter(({ scope }) => scope !== site.scope);
  return {
    changes: [
      ...others.flatMap(settingsChanges),
      ...touched.flatMap(memoryFiles).flatMap(memoryChanges),
      ...shadowing.map(({ path }) => change(path, undefined, true)),
    ],
    migrated: found,
    warnings: others.flatMap(gapWarnings),
  };
}
