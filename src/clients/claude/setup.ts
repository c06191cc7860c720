import { basename, join } from "node:path";
import { folderEntries, statOf } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { listAssets, readAsset } from "../../system/self.ts";
import { asShape, isRecord, text } from "../../system/shape.ts";
import { faultsOf, type Settings } from "../settings-file.ts";
import { broken, type ClientSetup, type Finding, warning } from "../setup.ts";
import { doctrine, doctrineFile } from "./doctrine.ts";
import { hookItems } from "./hooks.ts";
import { claudeConfigDirectory } from "./locations.ts";
import { prescribedRules } from "./permissions.ts";
import { settingsFaults } from "./settings-faults.ts";
import { managedSettingsPath, scopes, valuesOf } from "./settings-layers.ts";
import { workflowScripts } from "./workflow-scripts.ts";

/** The workflows fall back on agent names that start with `fable:`. */
export const PLUGIN_NAME = "fable";

/** Skills, agents and workflows, by their path in a `.claude` folder or a plugin. */
export function procedureFiles(): Map<string, string> {
  const assets = ["skills", "agents"].flatMap(listAssets).map((path) => [path, readAsset(path)] as const);
  const workflows = [...workflowScripts()].map(([name, script]) => [`workflows/${name}`, script] as const);
  return new Map([...assets, ...workflows]);
}

/** The ids, `name@marketplace`, under which a plugin is switched on. */
export function enabledPlugins({ enabledPlugins: plugins }: Settings, name: string): string[] {
  return Object.entries(isRecord(plugins) ? plugins : {})
    .filter(([id, enabled]) => enabled && id.startsWith(`${name}@`))
    .map(([id]) => id);
}

/** A key that holds an object, as the client merges it from its files. */
function merged(root: string, key: string): Record<string, unknown> {
  const weakestFirst = valuesOf(root, key).reverse();
  return Object.assign({}, ...weakestFirst.map(({ value }) => value).filter(isRecord));
}

function obstacles(root: string): Finding[] {
  const managed = managedSettingsPath();
  const findings = faultsOf(managed, settingsFaults).map(({ problem }) =>
    warning(`${managed}, ${problem}.`, "Tell your administrator."),
  );
  const [all] = valuesOf(root, "disableAllHooks");
  const [unmanaged] = valuesOf(root, "allowManagedHooksOnly");
  if (all?.value === true) {
    findings.push(broken(`${all.path} sets disableAllHooks, so no hook of any scope runs.`, "Remove that key."));
  } else if (unmanaged?.value === true && unmanaged.path === managed) {
    findings.push(
      broken(`${managed} sets allowManagedHooksOnly.`, "Ask your administrator to add fable's hooks there."),
    );
  }
  return findings;
}

export const setup: ClientSetup = {
  // The first version whose hooks take `args`. An older one would start a bare `fable`.
  program: { name: "claude", oldestVersion: "2.1.139", update: "claude update" },
  scopes,
  reachesSubfolders: false,
  hooks: hookItems,
  prompts: (style) => procedureFiles().set(...doctrineFile(style)),
  doctrine,
  permissions: { path: ["permissions", "allow"], rules: prescribedRules() },
  statusLine: { key: "statusLine", running: (command) => ({ type: "command", command }) },
  faults: settingsFaults,
  obstacles,

  plugin(root) {
    const [id] = enabledPlugins({ enabledPlugins: merged(root, "enabledPlugins") }, PLUGIN_NAME);
    const source = valuesOf(root, "enabledPlugins").findLast(({ value }) => id && isRecord(value) && value[id]);
    return id && source
      ? { id, settingsPath: source.path, uninstall: `claude plugin uninstall ${PLUGIN_NAME}` }
      : undefined;
  },

  lookUp: (command, root) => ({
    command: command.replace("${CLAUDE_PROJECT_DIR}", () => root),
    PATH: asShape(text, merged(root, "env").PATH),
  }),

  // The client keeps a transcript per session, named by its id, in a folder named after the project.
  latestSession(root) {
    const config = claudeConfigDirectory();
    if (!config) return undefined;
    const folder = join(config, "projects", realPath(root).replace(/[^a-zA-Z0-9]/g, "-"));
    const fix =
      "Start it without --bare or --safe-mode, with the PATH of this shell, and trust the folder. /hooks and /plugin show what it loaded.";
    return folderEntries(folder)
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => ({ id: basename(name, ".jsonl"), started: statOf(join(folder, name))?.birthtimeMs ?? 0, fix }))
      .sort((a, b) => b.started - a.started)[0];
  },
};
