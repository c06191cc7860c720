import { description, license } from "../../package.json";
import { VERSION } from "../system/self.ts";
import { BARE_NAME } from "./program.ts";
import { procedureFiles } from "./prompts.ts";
import { hookGroups } from "./wiring.ts";

/** The workflows fall back on agent names that start with `fable:`. */
export const PLUGIN_NAME = "fable";

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

/**
 * A Claude Code marketplace that holds the one plugin, as content by relative path. It carries no binary. The client
 * does not load a plugin's rules, so the doctrine comes from the `plugin-doctrine` rule.
 */
export function marketplaceFiles(): Map<string, string> {
  const folder = `plugins/${PLUGIN_NAME}`;
  const author = { name: "The fable contributors" };
  const hooks = Object.fromEntries(hookGroups([BARE_NAME]).map(([event, group]) => [event, [group]]));
  const listing = { name: PLUGIN_NAME, source: `./${folder}`, description };
  return new Map([
    [".claude-plugin/marketplace.json", json({ name: PLUGIN_NAME, description, owner: author, plugins: [listing] })],
    [
      `${folder}/.claude-plugin/plugin.json`,
      json({ name: PLUGIN_NAME, version: VERSION, description, author, license }),
    ],
    [`${folder}/hooks/hooks.json`, json({ hooks })],
    ...[...procedureFiles()].map(([name, content]): [string, string] => [`${folder}/${name}`, content]),
  ]);
}
