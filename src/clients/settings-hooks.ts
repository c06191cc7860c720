import { asShape, isRecord, listOf, parseJson, text } from "../system/shape.ts";
import { hookSwitches } from "./files.ts";
import type { Settings } from "./settings-file.ts";

/** One hook in a settings file, where `hooks.<event>` is a list of groups that each hold a list of hooks. */
export interface HookEntry {
  readonly event: string;
  /** What to remove to be rid of it: its whole group, if it is alone there. */
  readonly path: readonly (string | number)[];
  readonly matcher: unknown;
  readonly fields: Settings;
  /** `command` and then `args`. In shell form the one word is a whole command line. */
  readonly words: readonly string[];
}

function itemsOf(list: unknown): unknown[] {
  return Array.isArray(list) ? list : [];
}

function entriesOfGroup(event: string, group: unknown, groupIndex: number): HookEntry[] {
  if (!isRecord(group)) return [];
  const hooks = itemsOf(group.hooks);
  return hooks.flatMap((fields, index) => {
    if (!isRecord(fields) || typeof fields.command !== "string") return [];
    const path = ["hooks", event, groupIndex, ...(hooks.length > 1 ? ["hooks", index] : [])];
    const words = [fields.command, ...(asShape(listOf(text), fields.args) ?? [])];
    return [{ event, path, matcher: group.matcher, fields, words }];
  });
}

/** Every command hook, in the order of the file. */
export function hookEntries({ hooks }: Settings): HookEntry[] {
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group, index) => entriesOfGroup(event, group, index)),
  );
}

/** Everything in a settings file that decides whether fable runs. A client drops a file that is not plain JSON. */
export function wiringIn(source: string): string[] {
  const settings = parseJson(source.replace(/^\uFEFF/, ""));
  if (!isRecord(settings)) return [];
  const hooks = hookEntries(settings)
    .filter(({ words }) => /(^|[/\\"'])fable(\.exe)?["']?( hook)?$/.test(words[0] ?? ""))
    .map(({ event, matcher, fields }) => [event, matcher, Object.entries(fields).sort()]);
  const ours = [settings.env, settings.enabledPlugins]
    .flatMap((section) => (isRecord(section) ? Object.entries(section) : []))
    .filter(([name]) => /^(FABLE_|fable@)/.test(name));
  const switches = hookSwitches().flatMap((key) => (settings[key] ? [[key, settings[key]]] : []));
  return [...hooks, ...ours, ...switches].map((part) => JSON.stringify(part)).sort();
}
