import { dirname, join } from "node:path";
import { claudeConfigDirectory } from "../clients/claude/locations.ts";
import { findProject } from "../project/project.ts";
import { Failure } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { shellQuote } from "../system/shell.ts";

export const SCOPES = ["user", "project", "local"] as const;
export type Scope = (typeof SCOPES)[number];

/** Where one scope keeps its files. Project and local scope share a folder. */
export interface Site {
  readonly scope: Scope;
  /** The project, whose settings are also looked through at user scope. */
  readonly root: string;
  readonly folder: string;
  readonly settingsPath: string;
  readonly manifestPath: string;
}

function siteIn(root: string, scope: Scope, folder = join(root, ".claude")): Site {
  const ending = scope === "local" ? ".local.json" : ".json";
  return {
    scope,
    root,
    folder,
    settingsPath: join(folder, `settings${ending}`),
    manifestPath: join(folder, `fable-install${ending}`),
  };
}

/** The scopes that apply in a project, from the weakest to the strongest. */
export function sitesFor(root: string): Site[] {
  const user = claudeConfigDirectory();
  const project = siteIn(root, "project");
  // In the home folder, the project's settings are the user's.
  const isUserFolder = user !== undefined && realPath(user) === realPath(project.folder);
  return [...(user ? [siteIn(root, "user", user)] : []), ...(isUserFolder ? [] : [project, siteIn(root, "local")])];
}

export function siteFor(root: string, scope: Scope): Site {
  const site = sitesFor(root).find((candidate) => candidate.scope === scope);
  if (site) return site;
  throw new Failure(
    scope === "user"
      ? "Claude Code's config folder is unknown. Set HOME or CLAUDE_CONFIG_DIR."
      : `${join(root, ".claude")} holds your user settings, not a project's. Use --scope user, or name a project with --target.`,
  );
}

/** The other scope in the same folder. */
export function siblingOf({ scope, root }: Site): Site | undefined {
  return scope === "user" ? undefined : siteIn(root, scope === "local" ? "project" : "local");
}

export function hasManifest({ manifestPath }: Site): boolean {
  return statOf(manifestPath) !== undefined;
}

/** The project around the current folder, unless a nearer folder, such as a monorepo's package, has its own install. */
export function defaultRoot(): string {
  const { cwd, root } = findProject(process.cwd());
  for (let folder = cwd; folder.length > root.length; folder = dirname(folder)) {
    if (hasManifest(siteIn(folder, "project")) || hasManifest(siteIn(folder, "local"))) return folder;
  }
  return root;
}

/** The command line, in backticks, that reaches this site from the current folder. */
export function commandFor({ scope, root }: Site, verb = "install"): string {
  const target = realPath(root) === defaultRoot() ? "" : ` --target ${shellQuote(root)}`;
  return `\`fable ${verb}${scope === "user" && !target ? "" : ` --scope ${scope}`}${target}\``;
}
