import { join } from "node:path";
import { claudeConfigDirectory } from "../claude/locations.ts";
import { Failure } from "../system/errors.ts";
import { realPath } from "../system/paths.ts";

export const SCOPES = ["user", "project", "local"] as const;
export type Scope = (typeof SCOPES)[number];

/** Where one scope keeps its files. Project and local scope share a folder. */
export interface Site {
  readonly scope: Scope;
  readonly folder: string;
  readonly settingsPath: string;
  readonly manifestPath: string;
}

function siteIn(folder: string, scope: Scope): Site {
  const ending = scope === "local" ? ".local.json" : ".json";
  return {
    scope,
    folder,
    settingsPath: join(folder, `settings${ending}`),
    manifestPath: join(folder, `fable-install${ending}`),
  };
}

/** The scopes that apply in a project, from the weakest to the strongest. */
export function sitesFor(root: string): Site[] {
  const user = claudeConfigDirectory();
  const folder = join(root, ".claude");
  // In the home folder, the project's settings are the user's.
  const isUserFolder = user !== undefined && realPath(user) === realPath(folder);
  return [
    ...(user ? [siteIn(user, "user")] : []),
    ...(isUserFolder ? [] : [siteIn(folder, "project"), siteIn(folder, "local")]),
  ];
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
export function siblingOf({ scope, folder }: Site): Site | undefined {
  return scope === "user" ? undefined : siteIn(folder, scope === "local" ? "project" : "local");
}

/** The command line that installs at this scope. */
export function installCommand({ scope }: Site, ...flags: string[]): string {
  return ["fable install", ...(scope === "user" ? [] : [`--scope ${scope}`]), ...flags].join(" ");
}
