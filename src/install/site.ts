import { dirname, join } from "node:path";
import type { Client } from "../clients/client.ts";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import type { ClientSetup, Scope, ScopeFiles } from "../clients/setup.ts";
import { type Layout, layoutOf, PLAIN_LAYOUT } from "../project/layout.ts";
import { findProject } from "../project/project.ts";
import { Failure } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { shellQuote } from "../system/shell.ts";

const SETUPS = new Map(await Promise.all(CLIENTS.map(async (client) => [client, await client.setup()] as const)));

/** Where one scope of one client keeps its files. */
export interface Site extends ScopeFiles {
  readonly client: Client;
  readonly setup: ClientSetup;
  /** The project, whose settings are also looked through at user scope. */
  readonly root: string;
  readonly manifestPath: string;
  /** For the files that an install makes. */
  readonly layout: Layout;
}

export function setupOf(client: Client): ClientSetup {
  const setup = SETUPS.get(client);
  if (!setup) throw new Error(`${client.id} is not in the list of clients.`);
  return setup;
}

/** The scopes that apply in a project, from the weakest to the strongest. */
export function sitesFor(root: string, client = DEFAULT_CLIENT): Site[] {
  const setup = setupOf(client);
  const sites = setup.scopes(root).map((files): Site => {
    const manifestPath = join(files.folder, `fable-install${files.scope === "local" ? ".local" : ""}.json`);
    const layout = files.scope === "user" ? PLAIN_LAYOUT : layoutOf(root);
    return { ...files, client, setup, root, manifestPath, layout };
  });
  const user = sites.find(({ scope }) => scope === "user");
  // In the home folder, the project's settings are the user's.
  return sites.filter((site) => site === user || !user || realPath(site.folder) !== realPath(user.folder));
}

export function allSites(root: string): Site[] {
  return CLIENTS.flatMap((client) => sitesFor(root, client));
}

export function siteFor(root: string, scope: Scope, client = DEFAULT_CLIENT): Site {
  const site = sitesFor(root, client).find((candidate) => candidate.scope === scope);
  if (site) return site;
  if (scope === "user") throw new Failure(`${client.name}'s config folder is unknown. Set HOME.`);
  const folder = setupOf(client)
    .scopes(root)
    .find((files) => files.scope === scope)?.folder;
  throw new Failure(
    folder
      ? `${folder} holds your user settings, not a project's. Use --scope user, or name a project with --target.`
      : `${client.name} has no ${scope} scope. Use --scope user or --scope project.`,
  );
}

/** The other scope in the same folder. */
export function siblingOf({ scope, root, client, folder }: Site): Site | undefined {
  return sitesFor(root, client).find((other) => other.scope !== scope && other.folder === folder);
}

export function hasManifest({ manifestPath }: Site): boolean {
  return statOf(manifestPath) !== undefined;
}

/** The project around the current folder, unless a nearer folder, such as a monorepo's package, has its own install. */
export function defaultRoot(): string {
  const { cwd, root } = findProject(process.cwd());
  for (let folder = cwd; folder.length > root.length; folder = dirname(folder)) {
    if (allSites(folder).some((site) => site.scope !== "user" && hasManifest(site))) return folder;
  }
  return root;
}

/** The command line, in backticks, that reaches this site from the current folder. */
export function commandFor({ scope, root, client }: Site, verb = "install"): string {
  const target = realPath(root) === defaultRoot() ? "" : ` --target ${shellQuote(root)}`;
  const named = client === DEFAULT_CLIENT ? "" : ` --client ${client.id}`;
  return `\`fable ${verb}${named}${scope === "user" && !target ? "" : ` --scope ${scope}`}${target}\``;
}
