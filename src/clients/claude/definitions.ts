import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFolder, readTextFile } from "../../system/files.ts";
import { isWithin } from "../../system/paths.ts";
import { asShape, listOf, mapOf, object, parseJson, text } from "../../system/shape.ts";
import { claudeConfigDirectory } from "./locations.ts";
import { scriptValues } from "./workflow-script.ts";

/** Where the client stands, and the top of the project around it. */
export interface SearchStart {
  readonly cwd: string;
  readonly root: string;
}

export interface Definition {
  readonly path: string;
  readonly source: string;
}

const installedPlugins = object({ plugins: mapOf(listOf(object({ installPath: text }))) });

/** A file that the client could not read defines nothing. */
export function readDefinition(path: string): Definition | undefined {
  try {
    const file = readTextFile(path);
    return file && { path, source: file.text };
  } catch {
    return undefined;
  }
}

function pluginFolders(plugin: string): string[] {
  const config = claudeConfigDirectory();
  const index = config && readDefinition(join(config, "plugins", "installed_plugins.json"));
  const installed = Object.entries(asShape(installedPlugins, parseJson(index ? index.source : ""))?.plugins ?? {})
    .filter(([name]) => name.startsWith(`${plugin}@`))
    .flatMap(([, copies]) => copies.map(({ installPath }) => installPath));
  const own = plugin === "fable" ? process.env.CLAUDE_PLUGIN_ROOT : undefined;
  return own ? [own, ...installed] : installed;
}

/** In the order in which they win a clash of names: the project's, then the user's. */
function settingsFolders({ cwd, root }: SearchStart): string[] {
  const folders = [process.env.CLAUDE_PROJECT_DIR || root];
  for (let folder = cwd; folder !== root && isWithin(folder, root); folder = dirname(folder)) folders.push(folder);
  const user = claudeConfigDirectory();
  return [...new Set([...folders, root])].map((folder) => join(folder, ".claude")).concat(user ?? []);
}

/** The client names a definition by what the file says, not by the file's name. */
function findDefinition(
  kind: { readonly folder: string; readonly suffix: string; readonly nameIn: (source: string) => string | undefined },
  fullName: string,
  place: SearchStart,
): Definition | undefined {
  const [plugin = "", ...inPlugin] = fullName.split(":");
  const name = inPlugin.at(-1) ?? fullName;
  for (const base of inPlugin.length > 0 ? pluginFolders(plugin) : settingsFolders(place)) {
    const folder = join(base, kind.folder);
    if (!isFolder(folder)) continue;
    for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
      const definition = file.endsWith(kind.suffix) ? readDefinition(join(folder, file)) : undefined;
      if (definition && (kind.nameIn(definition.source) ?? file.slice(0, -kind.suffix.length)) === name)
        return definition;
    }
  }
  return undefined;
}

/** By line and not as YAML, because the client also accepts descriptions that are not valid YAML. */
function frontmatterValue(source: string, key: string): string | undefined {
  const frontmatter = /^---[ \t]*\r?\n(.*?)^---/ms.exec(source);
  if (frontmatter?.index !== 0) return undefined;
  return new RegExp(String.raw`^${key}[ \t]*:[ \t]*["']?([^"'#\r\n]+)`, "m").exec(frontmatter[1] ?? "")?.[1]?.trim();
}

/** The model that an agent's file pins, which may be `inherit`. */
export function pinnedModel(agentType: string, place: SearchStart): { model: string; path: string } | undefined {
  const nameIn = (source: string): string | undefined => frontmatterValue(source, "name");
  const definition = findDefinition({ folder: "agents", suffix: ".md", nameIn }, agentType, place);
  const model = definition && frontmatterValue(definition.source, "model");
  return definition && model ? { model, path: definition.path } : undefined;
}

export function findWorkflow(name: string, place: SearchStart): Definition | undefined {
  // `meta` must be a script's first statement, so the first name in it is the workflow's.
  const nameIn = (source: string): string | undefined => scriptValues(source).of("name")[0];
  return findDefinition({ folder: "workflows", suffix: ".js", nameIn }, name, place);
}
