import { describeUntrusted } from "../../hooks/config-notice.ts";
import { RULES, waitingForTrust } from "../../hooks/registry.ts";
import { type Config, fromText, loadConfig } from "../../project/config/config.ts";
import { CONFIG_SCOPES, type ConfigScope, configPath, editConfig } from "../../project/config/edit.ts";
import { type Layer, validKeys } from "../../project/config/files.ts";
import { allKeys, type KeyDefinition, valueAt } from "../../project/config/key.ts";
import { CONFIG_KEYS } from "../../project/config/keys.ts";
import { trustedFolder } from "../../project/config/trust.ts";
import { findProject } from "../../project/project.ts";
import { levelOf } from "../../project/rule.ts";
import { isSwitchedOff } from "../../project/state/switches.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { realPath } from "../../system/paths.ts";
import { isRecord, parseJson } from "../../system/shape.ts";
import { didYouMean, listed, oneLine, printable } from "../../system/wording.ts";
import { defineCommand, defineGroup, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";
import { requireRule } from "./switches.ts";

/** A key, or one entry of a key that maps names to values, such as `checks.test`. */
interface Key {
  readonly path: readonly string[];
  readonly definition: KeyDefinition<unknown>;
  readonly entry?: string;
}

interface Resolved {
  readonly key: string;
  readonly value: unknown;
  /** `default`, `user`, `project`, `user and project`, a variable's name or `fable off`. */
  readonly source: string;
}

const key = { type: "positional", description: "Such as gate.timeoutSeconds, checks.test or rules.done-gate" } as const;
const scope = {
  type: "enum",
  options: CONFIG_SCOPES,
  description: "Your own file or the project's (default: user; for keys that name checks, project)",
} as const;

function readKey(typed: string): Key {
  const all = allKeys(CONFIG_KEYS);
  const [name, definition] =
    all.find(([each, node]) => typed === each || (isRecord(node.default) && typed.startsWith(`${each}.`))) ?? [];
  if (!name || !definition || typed.endsWith(".")) {
    const names = all.map(([each]) => each);
    const hint = didYouMean(typed, names) || " `fable config list` shows them all.";
    throw new UsageError(`There is no key "${oneLine(typed)}".${hint}`);
  }
  const entry = typed === name ? undefined : typed.slice(name.length + 1);
  return { path: [...name.split("."), ...(entry ? [entry] : [])], definition, entry };
}

function sourceOf({ path, definition }: Key, { layers }: Config): string {
  const variable = definition.env?.find(
    (name) => process.env[name]?.trim() && fromText(process.env[name], definition) !== undefined,
  );
  if (variable) return variable;
  const [user, own] = [layers.user, layers.own].map((layer) => valueAt(layer, path));
  if (own === undefined) return user === undefined ? "default" : "user";
  return user !== undefined && (definition.inProject === "adds" || isRecord(own)) ? "user and project" : "project";
}

function resolve(found: Key, config: Config): Resolved {
  const { path, definition, entry: id } = found;
  const plain = { key: path.join("."), value: valueAt(config, path) ?? null, source: sourceOf(found, config) };
  const rule = RULES.find((each) => each.id === id || each.parts?.some((part) => part.id === id));
  if (definition !== CONFIG_KEYS.rules || !rule) return plain;
  const value = levelOf(rule, id, config);
  if (isSwitchedOff(config.off, rule, id)) return { ...plain, value, source: "fable off" };
  // A part without a level of its own has its rule's.
  const source = plain.value === null ? sourceOf({ definition, path: ["rules", rule.id] }, config) : plain.source;
  const asked = plain.value ?? config.rules[rule.id] ?? value;
  return { ...plain, value, source: asked === value ? source : "user" };
}

function everyKey(config: Config): Key[] {
  return allKeys(CONFIG_KEYS).flatMap(([name, definition]) => {
    const path = name.split(".");
    const value = valueAt(config, path);
    const entries = isRecord(value) ? Object.keys(value) : [];
    return entries.length > 0
      ? entries.map((entry) => ({ path: [...path, entry], definition, entry }))
      : { path, definition };
  });
}

/** JSON first, then as a variable is read, then the bare text: the first reading that fits. */
function readValue(typed: string, { definition, entry }: Key): unknown {
  const readings = [
    parseJson(typed),
    ...(entry ? [typed, [typed]] : [/^\s*[[{]/.test(typed) ? undefined : fromText(typed, definition)]),
  ];
  const whole = (reading: unknown): unknown => (entry ? { [entry]: reading } : reading);
  return readings.find((reading) => reading !== undefined && definition.shape.fits(whole(reading)));
}

function scopeFor({ path }: Key, given: ConfigScope | undefined): ConfigScope {
  const namesChecks = /^(?:checks|gate\.(?:paths|require))\b/.test(path.join("."));
  return given ?? (namesChecks ? "project" : "user");
}

const list = defineCommand({
  meta: { description: "Show every key, its value and where that comes from", examples: ["fable config list"] },
  args: { json: JSON_FLAG },
  async run({ args }) {
    const { config } = await openProject();
    const keys = everyKey(config).map((each) => resolve(each, config));
    const row = ({ key, value, source }: Resolved): string[] => [
      oneLine(key),
      source === "default" ? paint.dim(source) : source,
      printable(JSON.stringify(value)),
    ];
    if (args.json) printJson({ keys, waitingForTrust: waitingForTrust(config) });
    else print(columns(keys.map(row)));
    const untrusted = describeUntrusted(config);
    if (untrusted) talk.warn(untrusted);
    return 0;
  },
});

const get = defineCommand({
  meta: {
    description: "Print the value that a key has here",
    details: "Text is printed as it is, and anything else as JSON. Exits 1 for an entry that is not set.",
    examples: ["fable config get checks.test"],
  },
  args: { key },
  async run({ args }) {
    const found = readKey(args.key);
    if (found.definition === CONFIG_KEYS.rules && found.entry) requireRule(found.entry);
    const { value } = resolve(found, (await openProject()).config);
    if (value === null) throw new Failure(`${oneLine(args.key)} is not set.`);
    print(printable(typeof value === "string" ? value : JSON.stringify(value)));
    return 0;
  },
});

const set = defineCommand({
  meta: {
    description: "Set a key",
    details: "The value is checked first, and the rest of the file stays as it is, comments included.",
    examples: [
      "fable config set rules.loop-alarm off",
      'fable config set checks.test "npm test"',
      `fable config set guard.deny '["npm publish"]' --scope project`,
    ],
  },
  args: { key, value: { type: "positional", description: "Text, a number, true or false, or JSON" }, scope },
  async run({ args }) {
    const found = readKey(args.key);
    const value = readValue(args.value, found);
    const name = found.path.slice(0, found.entry ? -1 : undefined).join(".");
    if (value === undefined) throw new UsageError(`${name} must be ${found.definition.shape.expected}.`);
    const layer = found.path.reduceRight((inner, step) => ({ [step]: inner }), value) as Layer;
    for (const id of Object.keys(layer.rules ?? {})) requireRule(id);
    const project = findProject(process.cwd());
    const where = scopeFor(found, args.scope);
    const path = configPath(project, where);
    const problems: string[] = [];
    validKeys(layer, { path, isProject: where === "project", problems });
    if (problems[0]) throw new UsageError(problems[0].replace(" is ignored:", " is not set:"));
    editConfig(project, where, found.path, value);
    print(printable(`${args.key} is ${JSON.stringify(value)} in ${path}.`));

    // Found again, as the project may have had no `.fable/` until now.
    const config = await loadConfig(findProject(process.cwd()));
    const { source } = resolve(found, config);
    if (where === "project" && waitingForTrust(config).includes(args.key)) talk.warn(describeUntrusted(config) ?? "");
    else if (!source.includes(where)) talk.warn(`Here it is overridden by: ${source}.`);
    return 0;
  },
});

const unset = defineCommand({
  meta: { description: "Take a key out of a config file", examples: ["fable config unset rules.loop-alarm"] },
  args: { key, scope },
  run({ args }) {
    const found = readKey(args.key);
    const project = findProject(process.cwd());
    const where = scopeFor(found, args.scope);
    const did = editConfig(project, where, found.path, undefined) ? "is removed from" : "was not set in";
    print(printable(`${args.key} ${did} ${configPath(project, where)}.`));
    return 0;
  },
});

const trust = defineCommand({
  meta: {
    description: "Let this project switch on memory.commit, and loosen what you have set to block",
    details:
      "It adds the project's folder to `trustedProjects` in your own config. The guard can still only be tightened.",
    examples: ["fable config trust", "fable config trust --revoke"],
  },
  args: { revoke: { type: "boolean", description: "Take the consent back" } },
  async run({ args }) {
    const { project, config } = await openProject();
    const folder = trustedFolder(project);
    const others = config.trustedProjects.filter((each) => realPath(each) !== folder);
    if (args.revoke === config.isTrusted)
      editConfig(project, "user", ["trustedProjects"], args.revoke ? others : [...others, folder]);
    const freed = args.revoke ? [] : waitingForTrust(config);
    const effect = freed.length > 0 ? ` Now in effect: ${listed(freed, 10)}.` : "";
    print(`${oneLine(folder, 500)} is ${args.revoke ? "not trusted" : "trusted"}.${effect}`);
    return 0;
  },
});

export default defineGroup("Show and change fable's config", { list, get, set, unset, trust });
