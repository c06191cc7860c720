import { createDefu } from "defu";
import type { TextFile } from "../../system/encoding.ts";
import { errorMessage } from "../../system/errors.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { isRecord, parseJson } from "../../system/shape.ts";
import { didYouMean, oneLine } from "../../system/wording.ts";
import { fablePath, readFableFile } from "../fable-files.ts";
import type { Project } from "../project.ts";
import { isDefinition, type Section } from "./key.ts";
import { CONFIG_KEYS } from "./keys.ts";
import { PROJECT_CONFIG, userConfigPath } from "./paths.ts";

export type Layer = Record<string, unknown>;

interface Source {
  readonly path: string;
  readonly isProject: boolean;
  readonly problems: string[];
}

async function parse(read: () => TextFile | undefined, { path, problems }: Source): Promise<Layer> {
  let source = "";
  try {
    source = read()?.text ?? "";
    // Starting a second parser is dear, and most files are JSON but for whole lines of comment.
    const plain = parseJson(source.replace(/^[ \t]*\/\/.*/gm, ""));
    if (isRecord(plain)) return plain;
    // In brackets, a file of only comments is no error, and text after the object is not passed over in silence.
    const [value = {}, ...more] = Bun.JSONC.parse(`[${source}\n]`) as unknown[];
    if (isRecord(value) && more.length === 0) return value;
    problems.push(`${path} is ignored: it must hold one object, in braces.`);
  } catch (error) {
    // Bun's parser is the fast one; the library is loaded only to say where the fault is.
    const fault = source && (await import("../../system/json-faults.ts")).firstJsonFault(source);
    problems.push(`${path} is ignored: ${fault || errorMessage(error)}`);
  }
  return {};
}

/** A cloned repository must not be able to switch the guard off. */
function withoutGuardLoosening(levels: Layer, { path, problems }: Source): Layer {
  const kept: Layer = {};
  for (const id in levels) {
    if (levels[id] === "block" || !/^guard($|-)/.test(id)) kept[id] = levels[id];
    else problems.push(`${path}: rules.${id} is ignored: a project can only tighten the guard.`);
  }
  return kept;
}

export function validKeys(given: Layer, source: Source, section: Section = CONFIG_KEYS, prefix = ""): Layer {
  const valid: Layer = {};
  for (const [key, value] of Object.entries(given)) {
    if (key === "$schema" || value === null) continue;
    const node = Object.hasOwn(section, key) ? section[key] : undefined;
    const ignore = (why: string): number =>
      source.problems.push(`${source.path}: ${prefix}${oneLine(key)} is ignored: ${why}`);
    if (!node) ignore(`there is no such key.${didYouMean(key, Object.keys(section))}`);
    else if (!isDefinition(node)) {
      if (isRecord(value)) valid[key] = validKeys(value, source, node, `${prefix}${key}.`);
      else ignore("it must be an object.");
    } else if (source.isProject && node.inProject === "ignored") ignore("only your own fable.jsonc can set it.");
    else if (!node.shape.fits(value)) ignore(`it must be ${node.shape.expected}.`);
    else if (source.isProject && node === CONFIG_KEYS.rules) valid[key] = withoutGuardLoosening(value as Layer, source);
    else valid[key] = value;
  }
  return valid;
}

/** The first layer laid over the second. */
export const layered = createDefu((merged, key, value, sectionName) => {
  if (!Array.isArray(value)) return false;
  const node = ((CONFIG_KEYS as Section)[sectionName] as Section | undefined)?.[key as string];
  // defu would join every list, and then `[]` could not clear one.
  if (node && isDefinition(node) && node.inProject === "adds") return false;
  merged[key] = value;
  return true;
});

async function readLayer(read: () => TextFile | undefined, source: Source): Promise<Layer> {
  return statOf(source.path) ? validKeys(await parse(read, source), source) : {};
}

/** The valid keys of both files. What is wrong with either goes to `problems`. */
export async function readConfigFiles(project: Project, problems: string[]): Promise<{ user: Layer; own: Layer }> {
  const userPath = userConfigPath() ?? "";
  const user = await readLayer(() => readTextFile(userPath), { path: userPath, isProject: false, problems });
  const path = fablePath(project, PROJECT_CONFIG);
  const own = await readLayer(() => readFableFile(project, PROJECT_CONFIG), { path, isProject: true, problems });
  return { user, own };
}
