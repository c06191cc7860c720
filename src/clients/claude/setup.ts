import { basename, join, posix } from "node:path";
import { folderEntries, statOf } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { listAssets, readAsset } from "../../system/self.ts";
import { asShape, isRecord, listOf, text } from "../../system/shape.ts";
import { listed } from "../../system/wording.ts";
import { eitherShellLine, hintAt, posixLine, powershellLine } from "../hook-line.ts";
import { faultsOf, type Settings } from "../settings-file.ts";
import {
  broken,
  type ClientSetup,
  type Finding,
  type HookItem,
  type Plugin,
  type Registration,
  type Scope,
  warning,
} from "../setup.ts";
import { doctrine, doctrineFile } from "./doctrine.ts";
import { claudeConfigDirectory } from "./locations.ts";
import { checkRules, prescribedRules } from "./permissions.ts";
import { settingsFaults } from "./settings-faults.ts";
import { managedSettingsPaths, scopes, valuesOf } from "./settings-layers.ts";

/**
 * Exec form needs no shell, but a teammate without the program would get an error at every call. And Copilot, which
 * runs the hooks of a project's two files as well, drops `args`.
 */
function commandFields(program: readonly string[], { event }: Registration, scope: Scope): object {
  if (scope === "project") {
    return { command: eitherShellLine({ program, hint: hintAt(event) }) };
  }
  const forCopilot = scope === "local" && { bash: posixLine({ program }), powershell: powershellLine({ program }) };
  return { command: program[0], args: [...program.slice(1), "hook"], ...forCopilot };
}

/** A group of one hook for each. */
export function hookItems(
  program: readonly string[],
  wanted: readonly Registration[],
  scope: Scope = "user",
): HookItem[] {
  return wanted.map((one) => [
    one.event,
    {
      matcher: one.matcher,
      hooks: [{ type: "command", ...commandFields(program, one, scope), timeout: one.timeoutSeconds }],
    },
  ]);
}

const FOLDER = "templates/workflows";
const IMPORT = /^import \{.*\} from "(.+)";\r?\n/gm;

/** Puts each imported file in the place of its first import. All then share one scope, so no two may declare a name. */
function withImports(path: string, included: Set<string>): string {
  return readAsset(path).replace(IMPORT, (_line, relative: string) => {
    const imported = posix.join(posix.dirname(path), relative);
    if (included.has(imported)) return "";
    included.add(imported);
    return `${withImports(imported, included).replace(/^export /gm, "")}\n`;
  });
}

/**
 * fable's workflows by file name, in the form that the client runs: `meta` first, no import, and a `return` at the top
 * level. That is not valid JavaScript, so the templates are modules, whose default export is the result.
 */
export function workflowScripts(): Map<string, string> {
  const paths = listAssets(FOLDER).filter((path) => posix.dirname(path) === FOLDER);
  const script = (path: string): string => withImports(path, new Set()).replace(/^export default /m, "return ");
  return new Map(paths.map((path) => [posix.basename(path), script(path)]));
}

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

function plugin(root: string): Plugin | undefined {
  const [id] = enabledPlugins({ enabledPlugins: merged(root, "enabledPlugins") }, PLUGIN_NAME);
  const source = valuesOf(root, "enabledPlugins").findLast(({ value }) => id && isRecord(value) && value[id]);
  return id && source
    ? { id, settingsPath: source.path, uninstall: `claude plugin uninstall ${PLUGIN_NAME}` }
    : undefined;
}

/** `strictPluginOnlyCustomization` is `true`, or lists what only plugins may bring. */
function pluginOnlyFindings({ value, path }: { value: unknown; path: string }): Finding[] {
  const barred = ["hooks", "skills", "agents"].filter(
    (kind) => value === true || asShape(listOf(text), value)?.includes(kind),
  );
  if (barred.length === 0) return [];
  const message = `${path} sets strictPluginOnlyCustomization, so the ${listed(barred)} of an install do not load.`;
  return [(barred.includes("hooks") ? broken : warning)(message, "Use fable's plugin in place of the install.")];
}

function obstacles(root: string): Finding[] {
  const managed = managedSettingsPaths();
  const findings = managed.flatMap((path) =>
    faultsOf(path, settingsFaults).map(({ problem }) => warning(`${path}, ${problem}.`, "Tell your administrator.")),
  );
  const policy = (key: string) => valuesOf(root, key).find(({ path }) => managed.includes(path));
  const [all] = valuesOf(root, "disableAllHooks");
  const [managedOnly, pluginOnly] = [policy("allowManagedHooksOnly"), policy("strictPluginOnlyCustomization")];
  if (all?.value === true) {
    const fix = managed.includes(all.path) ? "Ask your administrator to remove that key." : "Remove that key.";
    findings.push(broken(`${all.path} sets disableAllHooks, so no hook of any scope runs.`, fix));
  } else if (managedOnly?.value === true) {
    findings.push(
      broken(`${managedOnly.path} sets allowManagedHooksOnly.`, "Ask your administrator to add fable's hooks there."),
    );
  } else if (pluginOnly && !plugin(root)) findings.push(...pluginOnlyFindings(pluginOnly));
  return findings;
}

export const setup: ClientSetup = {
  // The first to know every event that fable registers. An older one stops at each start to warn of the others.
  program: { name: "claude", oldestVersion: "2.1.332", update: "claude update" },
  scopes,
  reachesSubfolders: false,
  hooks: hookItems,
  prompts: (style) => procedureFiles().set(...doctrineFile(style)),
  doctrine,
  permissions: { path: ["permissions", "allow"], rules: prescribedRules(), forChecks: checkRules },
  statusLine: { key: "statusLine", running: (command) => ({ type: "command", command }) },
  faults: settingsFaults,
  obstacles,
  plugin,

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
