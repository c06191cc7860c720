import type { Project } from "../project.ts";
import { type Layer, readConfigFiles } from "./files.ts";
import { isSetting, type Section, type Setting } from "./setting.ts";
import { SETTINGS } from "./settings/index.ts";

type Values<S> = { readonly [K in keyof S]: S[K] extends Setting<infer T> ? T : Values<S[K]> };

export type Config = Values<typeof SETTINGS> & {
  /** What was wrong with the files or variables, and was therefore left at its default. */
  readonly problems: readonly string[];
};

/** Variables are text, so try the readings that the setting's shape could mean. */
function fromVariable(raw: string, { shape }: Setting<unknown>): unknown {
  const word = raw.trim().toLowerCase();
  const truth = /^(on|1|true|yes)$/.test(word) ? true : /^(off|0|false|no)$/.test(word) ? false : undefined;
  return [word, Number(word), truth, raw.split(/[\s,]+/).filter(Boolean)].find((reading) => shape.fits(reading));
}

function resolveSetting(definition: Setting<unknown>, fromFiles: unknown, problems: string[]): unknown {
  for (const name of definition.env ?? []) {
    const raw = process.env[name];
    if (!raw?.trim()) continue;
    const value = fromVariable(raw, definition);
    if (value !== undefined) return value;
    problems.push(`${name} is ignored: it must be ${definition.shape.expected}.`);
  }
  return fromFiles ?? definition.default;
}

function resolve(node: Setting<unknown> | Section, fromFiles: unknown, problems: string[]): unknown {
  if (isSetting(node)) return resolveSetting(node, fromFiles, problems);
  const values: Layer = {};
  for (const key in node) values[key] = resolve(node[key] ?? {}, (fromFiles as Layer | undefined)?.[key], problems);
  return values;
}

/** As `loadConfig`, but each top-level key is worked out on first use, and only then do its variables add `problems`. */
export async function openConfig(project: Project): Promise<Config> {
  const problems: string[] = [];
  const fromFiles = await readConfigFiles(project, problems);
  const config = { problems };
  for (const key of Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]) {
    let value: unknown;
    const get = (): unknown => (value ??= resolve(SETTINGS[key], fromFiles[key], problems));
    Object.defineProperty(config, key, { enumerable: true, get });
  }
  return config as unknown as Config;
}

/** Defaults, under the user's file, under the project's, under variables. Never throws: see `problems`. */
export async function loadConfig(project: Project): Promise<Config> {
  return { ...(await openConfig(project)) };
}
