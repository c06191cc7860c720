// The permission rules and the status line that an install adds beside the hooks. Both are one person's choice, so the
// team's settings get neither.

import { settingsIn, textOrNothing } from "../clients/settings-file.ts";
import { valueAt } from "../project/config/key.ts";
import { appendValue, type JsonPath, nodeAt, setValue } from "../system/json-splice.ts";
import { shellQuote } from "../system/shell.ts";
import type { SettingsBefore } from "./manifest.ts";
import type { Site } from "./site.ts";

/** The rules that a settings file lacks. None if its lists are not of a kind that can be added to. */
export function missingRules(text: string, { setup, scope }: Site): string[] {
  if (!setup.permissions || scope === "project") return [];
  const { path, rules } = setup.permissions;
  const list = nodeAt(text, path);
  const fits = (list?.type ?? "array") === "array" && (nodeAt(text, path.slice(0, -1))?.type ?? "object") === "object";
  return fits ? rules.filter((rule) => !list?.children?.some(({ value }) => value === rule)) : [];
}

export function statusLineCommand(program: readonly string[]): string {
  return [...program.map(shellQuote), "statusline"].join(" ");
}

export function hasOurStatusLine(text: string | undefined, { setup }: Site, { statusLine }: SettingsBefore): boolean {
  const command = setup.statusLine && valueAt(settingsIn(text), [setup.statusLine.key, "command"]);
  return statusLine !== undefined && command === statusLine;
}

/** The file with a status line that ours would replace or hide. `text` is this site's, without our own. */
export function otherStatusLine(text: string | undefined, site: Site): string | undefined {
  const { setup, root, settingsPath } = site;
  const hasOne = (source: string | undefined): boolean => (setup.statusLine?.key ?? "") in settingsIn(source);
  if (hasOne(text)) return settingsPath;
  const all = setup.scopes(root).map((files) => files.settingsPath);
  return all.slice(0, all.indexOf(settingsPath)).find((path) => hasOne(textOrNothing(path)));
}

export function addConveniences(text: string, site: Site, program: readonly string[], hasStatusLine: boolean): string {
  const { permissions, statusLine } = site.setup;
  const allowed = appendValue(text, permissions?.path ?? [], ...missingRules(text, site));
  if (!hasStatusLine || !statusLine) return allowed;
  return setValue(allowed, [statusLine.key], statusLine.running(statusLineCommand(program)));
}

/** Where those that the install added still stand, last first. */
export function addedConveniences(text: string, site: Site, before: SettingsBefore): JsonPath[] {
  const { allowed = [] } = before;
  const { permissions, statusLine: { key = "" } = {} } = site.setup;
  const list = permissions ? (nodeAt(text, permissions.path)?.children ?? []) : [];
  const rules = list.flatMap(({ value }, at) => (allowed.includes(value) ? [[...(permissions?.path ?? []), at]] : []));
  return [...(hasOurStatusLine(text, site, before) ? [[key]] : []), ...rules.reverse()];
}
