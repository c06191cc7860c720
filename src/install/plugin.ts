import { description, license } from "../../package.json";
import { PLUGIN_NAME, procedureFiles } from "../clients/claude/setup.ts";
import { hookRegistrations } from "../hooks/registrations.ts";
import { readAsset, VERSION } from "../system/self.ts";
import { BARE_NAME } from "./program.ts";

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

const MISSING_BINARY =
  "fable is off: its plugin needs the fable binary on PATH. Run `npm install -g fable-harness`, then restart Claude Code.";

/** Through a shell, because the client would otherwise report a missing binary on every tool call. */
function pluginHooks(): Record<string, unknown[]> {
  const unlessFound = (otherwise: string): string => `command -v ${BARE_NAME} >/dev/null || ${otherwise}`;
  const command = `${unlessFound("exit 0")}; exec ${BARE_NAME} hook`;
  const hooks: Record<string, unknown[]> = {};
  const add = (event: string, matcher: string | undefined, hook: object): void => {
    hooks[event] = [...(hooks[event] ?? []), { matcher, hooks: [{ type: "command", ...hook }] }];
  };
  for (const { event, matcher, timeoutSeconds } of hookRegistrations()) {
    add(event, matcher, { command, timeout: timeoutSeconds });
  }
  const hint = `echo '${JSON.stringify({ systemMessage: MISSING_BINARY })}'`;
  add("SessionStart", "startup|resume", { command: unlessFound(hint) });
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
