import { asShape, isRecord, listOf, text } from "../../system/shape.ts";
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

export interface HookGroup {
  readonly matcher: string | undefined;
  readonly hooks: readonly Settings[];
}

/** A group of one hook. Exec form needs no shell, so it reads the same on every system. */
export function hookGroup(
  [command, ...args]: readonly string[],
  { matcher, timeoutSeconds }: { readonly matcher?: string; readonly timeoutSeconds: number },
): HookGroup {
  return { matcher, hooks: [{ type: "command", command, args, timeout: timeoutSeconds }] };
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

/** The ids, `name@marketplace`, under which a plugin is switched on. */
export function enabledPlugins({ enabledPlugins: plugins }: Settings, name: string): string[] {
  return Object.entries(isRecord(plugins) ? plugins : {})
    .filter(([id, enabled]) => enabled && id.startsWith(`${name}@`))
    .map(([id]) => id);
}
