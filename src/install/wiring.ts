// Puts our entries into the text of a settings file, and takes them out again.

import { type Settings, settingsIn, withRootObject } from "../clients/settings-file.ts";
import { type HookEntry, hookEntries } from "../clients/settings-hooks.ts";
import type { HookItem } from "../clients/setup.ts";
import { hookRegistrations } from "../hooks/registrations.ts";
import { withLayoutIfNew } from "../project/layout.ts";
import {
  appendValue,
  type JsonPath,
  nodeAt,
  removeValue,
  replaceSource,
  setValue,
  sourceAt,
} from "../system/json-splice.ts";
import { isRecord, parseJson } from "../system/shape.ts";
import { addConveniences, addedConveniences, missingRules } from "./conveniences.ts";
import type { SettingsBefore } from "./manifest.ts";
import { isOurEntry } from "./program.ts";
import type { Site } from "./site.ts";

export interface Wiring {
  readonly program: readonly string[];
  readonly style: boolean;
  readonly statusLine?: boolean;
}

export function wantedHooks({ client, setup, scope }: Site, program: readonly string[]): HookItem[] {
  return setup.hooks(program, hookRegistrations(client), scope);
}

export function wantedEntries(site: Site, program: readonly string[]): HookEntry[] {
  return wantedHooks(site, program).flatMap(([event, item]) => hookEntries({ hooks: { [event]: [item] } }));
}

export function usesOurStyle(settings: Settings, { setup }: Site): boolean {
  const style = setup.doctrine?.style;
  return style !== undefined && String(settings[style.key]).toLowerCase() === style.name;
}

/** Whether our entries are exactly the wanted ones, wherever in the file they stand. */
export function hasCurrentHooks(
  settings: Settings,
  site: Site,
  program: readonly string[],
  recorded = program,
): boolean {
  const ours = hookEntries(settings).filter((entry) => isOurEntry(entry, recorded) || isOurEntry(entry, program));
  const wanted = wantedEntries(site, program);
  const isPresent = ({ event, matcher, fields }: HookEntry): boolean =>
    ours.some((entry) => entry.event === event && entry.matcher === matcher && Bun.deepEquals(entry.fields, fields));
  return ours.length === wanted.length && wanted.every(isPresent);
}

function pointer(path: JsonPath): string {
  return path.map((step) => `/${step}`).join("");
}

/** What adding to a file destroys, and so must be written down. */
export function describeBefore(text: string | undefined, site: Site, style: boolean): SettingsBefore {
  const { setup } = site;
  const styleKey = style && setup.doctrine?.style.key;
  const source = text ?? "";
  const { hooks } = settingsIn(source);
  const events = Object.keys(isRecord(hooks) ? hooks : {}).map((event) => ["hooks", event]);
  const rules = setup.permissions ? [setup.permissions.path.slice(0, -1), setup.permissions.path] : [];
  const empty = [[], ["hooks"], ...events, ...rules].flatMap((path) => {
    const inside = /^[[{](\s*)[\]}]$/.exec(sourceAt(source, path) ?? "")?.[1];
    // White space with a line break stays in the file, where git can convert it along with the rest.
    return inside === undefined ? [] : [[pointer(path), /[\r\n]/.test(inside) ? "\n" : inside]];
  });
  return {
    file: text === undefined ? "absent" : nodeAt(text, []) ? "present" : "blank",
    empty: Object.fromEntries(empty),
    outputStyle: styleKey ? { was: sourceAt(source, [styleKey]) } : undefined,
    allowed: site.scope === "project" ? undefined : missingRules(source, site),
  };
}

export function wire(text: string | undefined, site: Site, { program, style, statusLine = false }: Wiring): string {
  let wired = withRootObject(text);
  if (wired !== text) {
    for (const [key, value] of Object.entries(site.setup.requiredKeys ?? {})) wired = setValue(wired, [key], value);
  }
  for (const [event, item] of wantedHooks(site, program)) wired = appendValue(wired, ["hooks", event], item);
  const selected = style && site.setup.doctrine?.style;
  wired = addConveniences(selected ? setValue(wired, [selected.key], selected.name) : wired, site, program, statusLine);
  return withLayoutIfNew(wired, text, site.layout);
}

/** Removes a value, then each container that this leaves empty, up to one that was there and empty before. */
function removeAndPrune(text: string, path: JsonPath, empty: SettingsBefore["empty"] = {}): string {
  const without = removeValue(text, path);
  const parent = path.slice(0, -1);
  const [, open, close] = /^([[{])\s*([\]}])$/.exec(sourceAt(without, parent) ?? "") ?? [];
  if (!open) return without;
  const inside = empty[pointer(parent)];
  if (inside === undefined) return parent.length > 0 ? removeAndPrune(without, parent, empty) : without;
  return /^[ \t]*$/.test(inside) ? replaceSource(without, parent, open + inside + close) : without;
}

/** Last to first, which undoes the additions in their own order. */
export function removeHooks(
  text: string,
  matches: (entry: HookEntry) => boolean,
  empty?: SettingsBefore["empty"],
): string {
  const last = (source: string): HookEntry | undefined => hookEntries(settingsIn(source)).findLast(matches);
  let rest = text;
  for (let entry = last(rest); entry; entry = last(rest)) rest = removeAndPrune(rest, entry.path, empty);
  return rest;
}

function restoreStyle(text: string, site: Site, { outputStyle, empty }: SettingsBefore): string {
  const key = site.setup.doctrine?.style.key;
  if (!outputStyle || !key || !usesOurStyle(settingsIn(text), site)) return text;
  const { was = "" } = outputStyle;
  if (parseJson(was) === undefined) return removeAndPrune(text, [key], empty);
  return replaceSource(text, [key], was);
}

/** The text without our entries. Undefined for a file that the install made and that holds nothing else. */
export function unwire(
  text: string | undefined,
  site: Site,
  before: SettingsBefore,
  matches: (entry: HookEntry) => boolean,
): string | undefined {
  if (text === undefined) return undefined;
  const bare = addedConveniences(text, site, before).reduce(
    (left, path) => removeAndPrune(left, path, before.empty),
    text,
  );
  const unhooked = removeHooks(restoreStyle(bare, site, before), matches, before.empty);
  const holdsNoMore = before.file !== "present" && Bun.deepEquals({ ...settingsIn(unhooked) }, site.setup.requiredKeys);
  const ownKeys = holdsNoMore ? Object.keys(settingsIn(unhooked)) : [];
  const rest = ownKeys.reduce((left, key) => removeValue(left, [key]), unhooked);
  const ourRoot = /^\{\s*\}(\r\n|\r|\n|$)/.exec(rest)?.[0];
  if (rest === text || before.file === "present" || ourRoot === undefined) return rest;
  const remainder = rest.slice(ourRoot.length);
  return before.file !== "blank" && remainder.trim() === "" ? undefined : remainder;
}
