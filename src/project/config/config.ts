import type { Project } from "../project.ts";
import { type SwitchedOff, switchedOff } from "../state/switches.ts";
import { type Layer, layered, readConfigFiles } from "./files.ts";
import { isDefinition, type KeyDefinition, type Section } from "./key.ts";
import { CONFIG_KEYS } from "./keys.ts";
import { isTrusted, variablesFromProject, withholdKeys, withholdVariables } from "./trust.ts";

type Values<S> = { readonly [K in keyof S]: S[K] extends KeyDefinition<infer T> ? T : Values<S[K]> };

export type Config = Values<typeof CONFIG_KEYS> & {
  /** What was wrong with the files or variables, and was therefore left at its default. */
  readonly problems: readonly string[];
  /** What each file contributes. */
  readonly layers: { readonly user: Layer; readonly own: Layer };
  /** The user has consented to whatever this project loosens. */
  readonly isTrusted: boolean;
  /** The project's keys and variables that wait for that consent. For its levels, see `withheldLevel`. */
  readonly withheld: readonly string[];
  /** By `fable off`. */
  readonly off: SwitchedOff;
};

/** For a variable or an argument: tries the readings that the key's shape could mean. */
export function fromText(raw: string, { shape }: KeyDefinition<unknown>): unknown {
  const word = raw.trim().toLowerCase();
  const truth = /^(on|1|true|yes)$/.test(word) ? true : /^(off|0|false|no)$/.test(word) ? false : undefined;
  return [word, Number(word), truth, raw.split(/[\s,]+/).filter(Boolean)].find((reading) => shape.fits(reading));
}

function resolveKey(definition: KeyDefinition<unknown>, fromFiles: unknown, problems: string[]): unknown {
  for (const name of definition.env ?? []) {
    const raw = process.env[name];
    if (!raw?.trim()) continue;
    const value = fromText(raw, definition);
    if (value !== undefined) return value;
    problems.push(`${name} is ignored: it must be ${definition.shape.expected}.`);
  }
  return fromFiles ?? definition.default;
}

function resolve(node: KeyDefinition<unknown> | Section, fromFiles: unknown, problems: string[]): unknown {
  if (isDefinition(node)) return resolveKey(node, fromFiles, problems);
  const values: Layer = {};
  for (const key in node) values[key] = resolve(node[key] ?? {}, (fromFiles as Layer | undefined)?.[key], problems);
  return values;
}

/** As `loadConfig`, but each top-level key is worked out on first use, and only then do its variables add `problems`. */
export async function openConfig(project: Project): Promise<Config> {
  const problems: string[] = [];
  const layers = await readConfigFiles(project, problems);
  const { user, own } = layers;
  const trusted = isTrusted(project, user);
  const variables = trusted ? [] : await variablesFromProject(project);
  const withheld = trusted ? [] : [...withholdKeys(own, user), ...withholdVariables(variables, user)];
  // A project that chooses the state folder could have filled it too.
  const off = variables.includes("FABLE_STATE_DIR") ? new Map() : switchedOff(project);
  const fromFiles = layered(own, user);
  const config = { problems, layers, isTrusted: trusted, withheld, off };
  for (const key of Object.keys(CONFIG_KEYS) as (keyof typeof CONFIG_KEYS)[]) {
    let value: unknown;
    const get = (): unknown => (value ??= resolve(CONFIG_KEYS[key], fromFiles[key], problems));
    Object.defineProperty(config, key, { enumerable: true, get });
  }
  return config as unknown as Config;
}

/** Defaults, under the user's file, under the project's, under variables. Never throws: see `problems`. */
export async function loadConfig(project: Project): Promise<Config> {
  return { ...(await openConfig(project)) };
}
