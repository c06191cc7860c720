// Puts our entries into the text of a settings file, and takes them out again.

import { type Settings, settingsIn, withRootObject } from "../clients/claude/settings-file.ts";
import { type HookEntry, type HookGroup, hookEntries, hookGroup } from "../clients/claude/settings-hooks.ts";
import { STYLE_NAME } from "../hooks/plugin-doctrine.ts";
import { hookRegistrations } from "../hooks/registrations.ts";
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
import type { SettingsBefore } from "./manifest.ts";
import { isOurEntry } from "./program.ts";

export interface Wiring {
  readonly program: readonly string[];
  readonly style: boolean;
}

/** One group per event. */
export function hookGroups(program: readonly string[]): [event: string, group: HookGroup][] {
  return hookRegistrations().map((wanted) => [wanted.event, hookGroup([...program, "hook"], wanted)]);
}

export function usesOurStyle({ outputStyle }: Settings): boolean {
  return typeof outputStyle === "string" && outputStyle.toLowerCase() === STYLE_NAME;
}

/** Whether our entries are exactly the wanted ones, wherever in the file they stand. */
export function hasCurrentHooks(settings: Settings, program: readonly string[], recorded = program): boolean {
  const ours = hookEntries(settings).filter((entry) => isOurEntry(entry, recorded) || isOurEntry(entry, program));
  const wanted = hookGroups(program);
  const isPresent = ([event, { matcher, hooks }]: [string, HookGroup]): boolean =>
    ours.some((entry) => entry.event === event && entry.matcher === matcher && Bun.deepEquals([entry.fields], hooks));
  return ours.length === wanted.length && wanted.every(isPresent);
}

function pointer(path: JsonPath): string {
  return path.map((step) => `/${step}`).join("");
}

/** What adding to a file destroys, and so must be written down. */
export function describeBefore(text: string | undefined, style: boolean): SettingsBefore {
  const source = text ?? "";
  const { hooks } = settingsIn(source);
  const events = Object.keys(isRecord(hooks) ? hooks : {}).map((event) => ["hooks", event]);
  const empty = [[], ["hooks"], ...events].flatMap((path) => {
    const inside = /^[[{](\s*)[\]}]$/.exec(sourceAt(source, path) ?? "")?.[1];
    // White space with a line break stays in the file, where git can convert it along with the rest.
    return inside === undefined ? [] : [[pointer(path), /[\r\n]/.test(inside) ? "\n" : inside]];
  });
  return {
    file: text === undefined ? "absent" : nodeAt(text, []) ? "present" : "blank",
    empty: Object.fromEntries(empty),
    outputStyle: style ? { was: sourceAt(source, ["outputStyle"]) } : undefined,
  };
}

export function wire(text: string | undefined, { program, style }: Wiring): string {
  let wired = withRootObject(text);
  for (const [event, group] of hookGroups(program)) wired = appendValue(wired, ["hooks", event], group);
  return style ? setValue(wired, ["outputStyle"], STYLE_NAME) : wired;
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

function restoreStyle(text: string, { outputStyle, empty }: SettingsBefore): string {
  if (!outputStyle || !usesOurStyle(settingsIn(text))) return text;
  const { was = "" } = outputStyle;
  if (parseJson(was) === undefined) return removeAndPrune(text, ["outputStyle"], empty);
  return replaceSource(text, ["outputStyle"], was);
}

/** The text without our entries. Undefined for a file that the install made and that holds nothing else. */
export function unwire(
  text: string | undefined,
  before: SettingsBefore,
  matches: (entry: HookEntry) => boolean,
): string | undefined {
  if (text === undefined) return undefined;
  const rest = removeHooks(restoreStyle(text, before), matches, before.empty);
  const ourRoot = /^\{\s*\}(\r\n|\r|\n|$)/.exec(rest)?.[0];
  if (rest === text || before.file === "present" || ourRoot === undefined) return rest;
  const remainder = rest.slice(ourRoot.length);
  return before.file !== "blank" && remainder.trim() === "" ? undefined : remainder;
}
