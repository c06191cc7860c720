// Why the client would skip a whole settings file, and with it every hook there. Each case was seen in 2.1.358.
import { visit } from "jsonc-parser";
import type { TextFile } from "../../system/encoding.ts";
import { positionOf } from "../../system/json-faults.ts";
import { type JsonPath, nodeAt } from "../../system/json-splice.ts";
import { either, flag, isRecord, listOf, mapOf, number, oneOf, type Shape, text } from "../../system/shape.ts";
import { oneLine } from "../../system/wording.ts";
import { settingsIn, syntaxFaults } from "../settings-file.ts";
import type { SettingsFault } from "../setup.ts";

type Expectation = Pick<Shape<unknown>, "expected"> & { fits(value: unknown): boolean };
type Mismatch = readonly [path: JsonPath, expected: string];

const anObject: Expectation = { expected: "an object", fits: isRecord };
const aList: Expectation = { expected: "a list", fits: (value) => Array.isArray(value) };
const aTimeout: Expectation = { expected: "a number above 0", fits: (value) => number.fits(value) && value > 0 };

/** The commonly edited keys. The client knows more. */
const KNOWN_KEYS: Readonly<Record<string, Expectation>> = {
  alwaysThinkingEnabled: flag,
  apiKeyHelper: text,
  cleanupPeriodDays: number,
  disableAllHooks: flag,
  enabledPlugins: mapOf(either(flag, listOf(text))),
  env: anObject,
  hooks: anObject,
  includeCoAuthoredBy: flag,
  model: text,
  outputStyle: text,
  permissions: anObject,
  sandbox: anObject,
  statusLine: anObject,
};

const PERMISSION_KEYS: Readonly<Record<string, Expectation>> = {
  allow: aList,
  ask: aList,
  deny: aList,
  additionalDirectories: aList,
  defaultMode: oneOf("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"),
};

const HOOK_KEYS: Readonly<Record<string, Expectation>> = {
  type: oneOf("command", "prompt", "agent", "http", "mcp_tool"),
  command: text,
  args: listOf(text),
  timeout: aTimeout,
};

/** A malformed hook on any other event is skipped by itself. */
const STRICT_EVENTS = ["PreToolUse", "PermissionRequest"];

function wrongKeys(
  value: unknown,
  path: JsonPath,
  keys: Readonly<Record<string, Expectation>>,
  required: readonly string[] = [],
): Mismatch[] {
  if (!isRecord(value)) return required.length > 0 ? [[path, anObject.expected]] : [];
  return Object.entries(keys)
    .filter(([key, { fits }]) => (key in value || required.includes(key)) && !fits(value[key]))
    .map(([key, { expected }]) => [[...path, key], expected]);
}

function wrongInGroup(group: unknown, path: JsonPath): Mismatch[] {
  const hooks: unknown[] = isRecord(group) && Array.isArray(group.hooks) ? group.hooks : [];
  return [
    ...wrongKeys(group, path, { matcher: text, hooks: aList }, ["hooks"]),
    ...hooks.flatMap((hook, index) => {
      const required = isRecord(hook) && hook.type === "command" ? ["command"] : ["type"];
      return wrongKeys(hook, [...path, "hooks", index], HOOK_KEYS, required);
    }),
  ];
}

function wrongHooks(hooks: unknown): Mismatch[] {
  return STRICT_EVENTS.flatMap((event): Mismatch[] => {
    const groups = (isRecord(hooks) ? hooks[event] : undefined) ?? [];
    if (!Array.isArray(groups)) return [[["hooks", event], aList.expected]];
    return groups.flatMap((group, index) => wrongInGroup(group, ["hooks", event, index]));
  });
}

function typeFaults(source: string): SettingsFault[] {
  const root = nodeAt(source, []);
  if (root && root.type !== "object") {
    return [{ problem: `${positionOf(source, root.offset)}: not an object`, fix: "Put the settings in braces." }];
  }
  const settings = settingsIn(source);
  return [
    ...wrongKeys(settings, [], KNOWN_KEYS),
    ...wrongKeys(settings.permissions, ["permissions"], PERMISSION_KEYS),
    ...wrongHooks(settings.hooks),
  ].map(([path, expected]) => {
    const node = nodeAt(source, path);
    const offset = (node ?? nodeAt(source, path.slice(0, -1)))?.offset ?? 0;
    const name = oneLine(path.join("."));
    return {
      problem: `${positionOf(source, offset)}: "${name}" ${node ? "has a value that it cannot have" : "is missing"}`,
      fix: `Make it ${expected}.`,
    };
  });
}

/** For text whose only departures from JSON are comments and trailing commas. */
function leniencyFaults(source: string): SettingsFault[] {
  let comment: number | undefined;
  let trailingComma: number | undefined;
  let lastSeparator = 0;
  const visitor = {
    onComment(offset: number): void {
      comment ??= offset;
    },
    onSeparator(_: string, offset: number): void {
      lastSeparator = offset;
    },
    onError(): void {
      trailingComma ??= lastSeparator;
    },
  };
  visit(source, visitor, { allowEmptyContent: true });
  const fault = (offset: number | undefined, what: string): SettingsFault[] =>
    offset === undefined ? [] : [{ problem: `${positionOf(source, offset)}: a ${what}`, fix: `Remove every ${what}.` }];
  return [...fault(comment, "comment"), ...fault(trailingComma, "trailing comma")];
}

export function settingsFaults(file: TextFile): SettingsFault[] {
  const { text: source, encoding, bom } = file;
  if (encoding === "utf-16be" || encoding.startsWith("utf-32") || (encoding === "utf-16le" && !bom)) {
    return [{ problem: `saved as ${encoding.toUpperCase()}`, fix: "Save it as UTF-8." }];
  }
  const unparseable = syntaxFaults(file);
  return unparseable.length > 0 ? unparseable : [...leniencyFaults(source), ...typeFaults(source)];
}
