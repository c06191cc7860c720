// A project's config and variables come with a clone, so what they would loosen waits for `fable config trust`.

import { projectVariables } from "../../clients/index.ts";
import { realPath } from "../../system/paths.ts";
import { isRecord } from "../../system/shape.ts";
import { fablePath } from "../fable-files.ts";
import type { Project } from "../project.ts";
import type { Layer } from "./files.ts";
import { allKeys, valueAt } from "./key.ts";
import { CONFIG_KEYS } from "./keys.ts";

/** Keys whose value can silence these rules as surely as `off` does. */
const SILENCES: Readonly<Record<string, readonly string[]>> = {
  "gate.ignore": ["done-gate"],
  "gate.loopThreshold": ["loop-alarm"],
  "memory.maxBytes": ["memory-guard", "memory-budget"],
  "rounds.escalation": ["spawn-gate", "model-ceiling"],
  "rounds.modelRanking": ["spawn-gate", "model-ceiling"],
  "rounds.spawnMinChars": ["spawn-gate", "plan-gate"],
  "rounds.tier": ["spawn-gate", "agent-cap"],
  "rounds.maxAgents": ["spawn-gate", "agent-cap"],
};

/** The folder that `trustedProjects` names: the one that holds `.fable/`. */
export function trustedFolder(project: Project): string {
  return fablePath(project, "..");
}

export function isTrusted(project: Project, user: Layer): boolean {
  const folders = (user.trustedProjects ?? []) as string[];
  return folders.some((folder) => realPath(folder) === trustedFolder(project));
}

/** Takes the keys that need consent out of the project's layer, and names them. Levels are left to `levelOf`. */
export function withholdKeys(own: Layer, user: Layer): string[] {
  const silencing = Object.keys(SILENCES).filter((key) =>
    SILENCES[key]?.some((rule) => valueAt(user, ["rules", rule]) === "block"),
  );
  const commits = valueAt(own, ["memory", "commit"]) === true && valueAt(user, ["memory", "commit"]) !== true;
  return [...(commits ? ["memory.commit"] : []), ...silencing].filter((key) => {
    const [section = "", name = ""] = key.split(".");
    const values = own[section];
    return isRecord(values) && name in values && delete values[name];
  });
}

/** The names of our variables that this process has from the project's settings for the client. */
export async function variablesFromProject({ root, gitRoot }: Project): Promise<string[]> {
  const ours = Object.keys(process.env).filter((name) => name.startsWith("FABLE_") || name.startsWith("HARDMODE_"));
  if (ours.length === 0) return [];
  const given = await projectVariables(gitRoot ? [root, gitRoot] : [root]);
  return ours.filter((name) => given.some(([key, value]) => key === name && value === process.env[name]));
}

/**
 * Of those, takes the ones that need consent out of the environment, and names them: any that stands for a key that a
 * project cannot replace, and all once the user has set a rule to `block`. The state folder is in use by now, and stays.
 */
export function withholdVariables(fromProject: readonly string[], user: Layer): string[] {
  if (fromProject.length === 0) return [];
  const blocks = Object.values(user.rules ?? {}).includes("block");
  const usersOwn = allKeys(CONFIG_KEYS).flatMap(([, { inProject, env = [] }]) => (inProject ? env : []));
  return fromProject.filter(
    (name) => name !== "FABLE_STATE_DIR" && (blocks || usersOwn.includes(name)) && delete process.env[name],
  );
}
