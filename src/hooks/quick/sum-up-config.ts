import { type Config, openConfig } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { stemOf } from "../../shell/program-names.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { makePrivateDirectory } from "../../system/files.ts";
import { parentOf } from "../../system/paths.ts";
import { type ConfigSummary, summaryPath, variablesSetReadOnlyAgents } from "./config-summary.ts";

/** In the first word, or anywhere if that is quoted. */
const WILDCARD_IN_PROGRAM = /^\s*(\S*|["'].*)[*?[]/;

function stemsIn(lines: readonly string[]): string[] {
  return [...new Set(lines.flatMap((line) => line.split(/[\s/\\;&|()"']+/).filter(Boolean)).map(stemOf))];
}

/** Undefined for a config under which every call needs the full path. */
function summaryOf({ problems, rules, guard, checks, memory, snapshots }: Config): ConfigSummary | undefined {
  const denied = guard.deny.map((rule) => (typeof rule === "string" ? rule : rule.command));
  const recordsLess = rules.receipts === "off" || rules["edit-record"] === "off";
  if (problems.length > 0 || recordsLess || denied.some((line) => WILDCARD_IN_PROGRAM.test(line))) return undefined;
  return {
    v: 1,
    denied: stemsIn(denied),
    // A check's `cd` is not what it runs, and would send every `cd` to the rules.
    declared: stemsIn(Object.values(checks)).filter((stem) => stem !== "cd"),
    // The summary outlasts this environment, whose variables replace the list in the files.
    hasReadOnlyAgents: memory.readOnlyAgents.length > 0 || variablesSetReadOnlyAgents(),
    copiesNoEdits: rules["undo-copies"] === "off" || snapshots.maxIgnoredMiB === 0,
  };
}

/** Opens the quick path for later calls under the present config. */
export async function sumUpConfig(project: Project): Promise<void> {
  try {
    const path = summaryPath(project);
    const summary = summaryOf(await openConfig(project));
    // Asked again, in case a file changed while it was being read.
    if (!path || !summary || summaryPath(project) !== path) return;
    makePrivateDirectory(parentOf(path));
    writeAtomically(path, JSON.stringify(summary), 0o600);
  } catch {
    // Without a summary, calls take the full path and get the same answers.
  }
}
