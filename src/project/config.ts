import { join } from "node:path";
import { claudeConfigDirectory } from "../claude/locations.ts";
import { errorMessage } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { fablePath } from "./fable-files.ts";
import type { Project } from "./project.ts";
import type { Setting } from "./setting.ts";
import { SETTINGS } from "./settings/index.ts";

type Values<S> = { readonly [K in keyof S]: S[K] extends Setting<infer T> ? T : Values<S[K]> };

export type Config = Values<typeof SETTINGS> & {
  /** What was wrong with the files or variables, and was therefore left at its default. */
  readonly problems: readonly string[];
};

export const PROJECT_CONFIG = "config.jsonc";

export interface Section {
  readonly [key: string]: Setting<unknown> | Section;
}

export function isSetting(node: Setting<unknown> | Section): node is Setting<unknown> {
  return typeof node.description === "string";
}

export function userConfigPath(): string | undefined {
  const folder = claudeConfigDirectory();
  return folder && join(folder, "fable.jsonc");
}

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

function resolveSection(section: Section, fromFiles: unknown, problems: string[]): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [key, node] of Object.entries(section)) {
    const given = (fromFiles as Record<string, unknown> | undefined)?.[key];
    values[key] = isSetting(node) ? resolveSetting(node, given, problems) : resolveSection(node, given, problems);
  }
  return values;
}

/** Defaults, under the user's file, under the project's, under variables. Never throws: see `problems`. */
export async function loadConfig(project: Project): Promise<Config> {
  const problems: string[] = [];
  const userPath = userConfigPath();
  const user = userPath && statOf(userPath) ? userPath : undefined;
  const inProject = project.fableDirectory !== undefined && statOf(fablePath(project, PROJECT_CONFIG)) !== undefined;
  let fromFiles: unknown;
  try {
    if (user || inProject)
      fromFiles = await (await import("./config-files.ts")).readConfigFiles(user, project, problems);
  } catch (error) {
    problems.push(`The config could not be read: ${errorMessage(error)}`);
  }
  return { ...resolveSection(SETTINGS, fromFiles, problems), problems } as unknown as Config;
}
