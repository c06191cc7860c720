import { PROJECT_CONFIG, READ_ONLY_AGENT_VARIABLES, userConfigPath } from "../../project/config/paths.ts";
import type { Project } from "../../project/project.ts";
import { configSummariesDirectory } from "../../project/state/folders.ts";
import { quickDigest } from "../../system/digest.ts";
import { fs, linkStatOf, statOf } from "../../system/files.ts";
import { inside } from "../../system/paths.ts";
import { asShape, flag, type Infer, listOf, object, oneOf, optional, parseJson, text } from "../../system/shape.ts";

const LARGEST_SUMMED_UP = 64 * 1024;

const summaryShape = object({
  v: oneOf(1),
  /** Stems of the words in `guard.deny`. */
  denied: listOf(text),
  /** Stems of the words in `checks`. */
  declared: listOf(text),
  hasReadOnlyAgents: flag,
  copiesNoEdits: optional(flag),
});

/** All that the quick path needs to know of a pair of config files in which the full path found no problem. */
export type ConfigSummary = Infer<typeof summaryShape>;

/** Empty for a missing file. Opening a pipe or a device could wait for ever. */
function contentOf(path: string | undefined, look: typeof statOf = statOf): string {
  const stats = path === undefined ? undefined : look(path);
  if (!path || !stats) return "";
  if (!stats.isFile() || stats.size > LARGEST_SUMMED_UP) throw new Error(`${path} is not a small file.`);
  return fs.readFileSync(path, "utf8");
}

/** No link is followed: one in a cloned repository could lead to a file whose reading never ends, as in /proc. */
function projectConfigText({ fableDirectory, fableIsLink }: Project): string {
  if (!fableDirectory) return "";
  if (fableIsLink) throw new Error(`${fableDirectory} is a link.`);
  return contentOf(inside(fableDirectory, PROJECT_CONFIG), linkStatOf);
}

/** Named by the content of both files, so it cannot go stale. Undefined if there is no config, and throws at any trouble. */
export function summaryPath(project: Project): string | undefined {
  const user = contentOf(userConfigPath());
  const own = projectConfigText(project);
  return user || own ? inside(configSummariesDirectory(), quickDigest(`${user}\0${own}`)) : undefined;
}

export function variablesSetReadOnlyAgents(): boolean {
  return READ_ONLY_AGENT_VARIABLES.some((name) => process.env[name]);
}

/** Undefined until the full path has met this very config. */
export function configSummary(project: Project): ConfigSummary | undefined {
  try {
    const path = summaryPath(project);
    if (!path) return { v: 1, denied: [], declared: [], hasReadOnlyAgents: false };
    return asShape(summaryShape, parseJson(contentOf(path)));
  } catch {
    return undefined;
  }
}
