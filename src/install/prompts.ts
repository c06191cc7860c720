import { join } from "node:path";
import { workflowScripts } from "../clients/claude/workflow-scripts.ts";
import { RULE_FILE, STYLE_FILE, STYLE_NAME } from "../hooks/plugin-doctrine.ts";
import { isLink, readTextFile, statOf } from "../system/files.ts";
import { listAssets, readAsset } from "../system/self.ts";
import { textDigest } from "../system/text-digest.ts";

// Without the last key the client drops its own instructions on coding.
const STYLE_HEADER = `---
name: ${STYLE_NAME}
description: Work with discipline, and prove what you claim
keep-coding-instructions: true
---

`;

/** Skills, agents and workflows, by their path in a `.claude` folder or a plugin. */
export function procedureFiles(): Map<string, string> {
  const assets = ["skills", "agents"].flatMap(listAssets).map((path) => [path, readAsset(path)] as const);
  const workflows = [...workflowScripts()].map(([name, script]) => [`workflows/${name}`, script] as const);
  return new Map([...assets, ...workflows]);
}

/** All that an install writes besides settings. The doctrine is a rule file or an output style, never both. */
export function promptFiles(style: boolean): Map<string, string> {
  const doctrine = readAsset("templates/doctrine.md");
  return procedureFiles().set(style ? STYLE_FILE : RULE_FILE, style ? STYLE_HEADER + doctrine : doctrine);
}

/** `outdated` is ours from another version, untouched. `foreign` was never ours, or is no longer a plain file. */
export type PromptState = "missing" | "current" | "outdated" | "edited" | "foreign";

/** `shipped` is this version's content, and `recorded` the digests of what an install wrote there. */
export function promptState(
  folder: string,
  name: string,
  shipped: string | undefined,
  recorded: readonly string[] = [],
): PromptState {
  const path = join(folder, name);
  const stats = statOf(path);
  if (!stats?.isFile()) return stats || isLink(path) ? "foreign" : "missing";
  const found = textDigest(readTextFile(path)?.text ?? "");
  if (shipped !== undefined && found === textDigest(shipped)) return "current";
  // Writing through a link would change a file somewhere else.
  if (isLink(path)) return "foreign";
  if (recorded.includes(found)) return "outdated";
  return recorded.length > 0 ? "edited" : "foreign";
}
