import { asShape, isRecord, listOf, parseJson, text } from "../system/shape.ts";
import { hookSwitches, ownerOfSettings } from "./files.ts";
import { programInLine } from "./hook-line.ts";
import { type Settings, settingsIn } from "./settings-file.ts";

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

/** Copilot's own files have no groups, and name the command by its shell. */
function entriesOfGroup(event: string, group: unknown, groupIndex: number): HookEntry[] {
  if (!isRecord(group)) return [];
  const hooks = "hooks" in group ? itemsOf(group.hooks) : [group];
  return hooks.flatMap((fields, index) => {
    const command = isRecord(fields) && (fields.command ?? fields.bash);
    if (!isRecord(fields) || typeof command !== "string") return [];
    const path = ["hooks", event, groupIndex, ...(hooks.length > 1 ? ["hooks", index] : [])];
    const words = [command, ...(asShape(listOf(text), fields.args) ?? [])];
    return [{ event, path, matcher: group.matcher, fields, words }];
  });
}

/** The words before `hook` in an entry: in exec form, in one of our shell lines, or in a line written by hand. */
export function programOf({ words, fields }: HookEntry): string[] | undefined {
  if (words.length > 1) return words.at(-1) === "hook" ? words.slice(0, -1) : undefined;
  const [line = ""] = words;
  const byHand = /^(?:"([^"]+)"|'([^']+)'|(\S+)) hook(?: --client [\w-]+)?$/.exec(line);
  return byHand
    ? byHand.slice(1).filter(Boolean)
    : programInLine(asShape(text, fields.powershell ?? fields.commandWindows) ?? line);
}

export function isFableName(program: string | undefined): boolean {
  return /(^|[\\/])fable(\.exe)?$/i.test(program ?? "");
}

/** Every command hook, in the order of the file. */
export function hookEntries({ hooks }: Settings): HookEntry[] {
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group, index) => entriesOfGroup(event, group, index)),
  );
}

/** Most clients drop a file that is not plain JSON. */
function loadedFrom(source: string, path: string): Settings {
  const plain = source.replace(/^\uFEFF/, "");
  const settings = ownerOfSettings(path)?.files.readsComments ? settingsIn(plain) : parseJson(plain);
  return isRecord(settings) ? settings : {};
}

function fableEntries(settings: Settings): HookEntry[] {
  return hookEntries(settings).filter((entry) => isFableName(programOf(entry)?.[0]));
}

/** By hook entries, or as a plugin. */
export function runsFable(source: string, path: string): boolean {
  const settings = loadedFrom(source, path);
  const plugins = isRecord(settings.enabledPlugins) ? Object.entries(settings.enabledPlugins) : [];
  return fableEntries(settings).length > 0 || plugins.some(([name, isOn]) => name.startsWith("fable@") && isOn);
}

/** Everything in a settings file that decides whether fable runs. */
export function wiringIn(source: string, path: string): string[] {
  const settings = loadedFrom(source, path);
  const hooks = fableEntries(settings).map(({ event, matcher, fields }) => [
    event,
    matcher,
    Object.entries(fields).sort(),
  ]);
  const ours = [settings.env, settings.enabledPlugins]
    .flatMap((section) => (isRecord(section) ? Object.entries(section) : []))
    .filter(([name]) => /^(FABLE_|fable@)/.test(name));
  const switches = hookSwitches().flatMap((key) => (settings[key] ? [[key, settings[key]]] : []));
  return [...hooks, ...ours, ...switches].map((part) => JSON.stringify(part)).sort();
}
