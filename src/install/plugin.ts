import { description, license } from "../../package.json";
import { PLUGIN_NAME, procedureFiles } from "../clients/claude/setup.ts";
import { eitherShellLine } from "../clients/hook-line.ts";
import { hookRegistrations } from "../hooks/registrations.ts";
import { readAsset, VERSION } from "../system/self.ts";
import { BARE_NAME } from "./program.ts";

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

const MISSING_BINARY =
  "fable is off: its plugin needs the fable binary on PATH. Run npm install -g fable-harness and restart Claude Code.";

function pluginHooks(): Record<string, unknown[]> {
  const hooks: Record<string, unknown[]> = {};
  for (const { event, matcher, timeoutSeconds: timeout } of hookRegistrations()) {
    const hint = event === "SessionStart" ? JSON.stringify({ systemMessage: MISSING_BINARY }) : undefined;
    const command = eitherShellLine({ program: [BARE_NAME], hint });
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [{ type: "command", command, timeout }] }];
  }
  return hooks;
}

/**
 * A Claude Code marketplace that holds the one plugin, as content by relative path. It carries no binary. The client
 * does not load a plugin's rules, so the doctrine comes from the `plugin-doctrine` rule.
 */
export function marketplaceFiles(): Map<string, string> {
  const folder = `plugins/${PLUGIN_NAME}`;
  const author = { name: "The fable contributors" };
  const listing = { name: PLUGIN_NAME, source: `./${folder}`, description };
  return new Map([
    [".claude-plugin/marketplace.json", json({ name: PLUGIN_NAME, description, owner: author, plugins: [listing] })],
    [
      `${folder}/.claude-plugin/plugin.json`,
      json({ name: PLUGIN_NAME, version: VERSION, description, author, license }),
    ],
    [`${folder}/hooks/hooks.json`, json({ hooks: pluginHooks() })],
    [`${folder}/README.md`, readAsset("templates/plugin-readme.md")],
    ...[...procedureFiles()].map(([name, content]): [string, string] => [`${folder}/${name}`, content]),
  ]);
}
