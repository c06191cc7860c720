// The client does not load a plugin's rule files, so under the plugin the doctrine arrives as context.
import { dirname, join } from "node:path";
import { claudeConfigDirectory } from "../clients/claude/locations.ts";
import { outputStyleIn, textOrNothing } from "../clients/claude/settings-layers.ts";
import type { Handlers } from "../project/rule.ts";
import { advise } from "../project/verdict.ts";
import { readAsset } from "../system/self.ts";

export const RULE_FILE = "rules/fable.md";
export const STYLE_NAME = "fable";
export const STYLE_FILE = `output-styles/${STYLE_NAME}.md`;

const NAMESPACE_NOTE = "Skills, agents and workflows take the prefix `fable:`, as in `fable:fable-oracle`.";

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

/** Rule files and styles load from every folder above the one that the client opened, and settings only from that. */
function isInstalledAlready(opened: string): boolean {
  const folders = [claudeConfigDirectory() ?? [], withParents(opened).map((folder) => join(folder, ".claude"))].flat();
  const holds = (name: string): boolean => folders.some((folder) => textOrNothing(join(folder, name)) !== "");
  return holds(RULE_FILE) || (holds(STYLE_FILE) && outputStyleIn(opened) === STYLE_NAME);
}

export default {
  SessionStart({ source, cwd }) {
    // These two carry on a conversation that has it.
    if (source === "resume" || source === "fork") return undefined;
    if (isInstalledAlready(process.env.CLAUDE_PROJECT_DIR || cwd)) return undefined;
    return advise(`\n${readAsset("templates/doctrine.md")}${NAMESPACE_NOTE}`);
  },
} satisfies Handlers;
