// What `install`, `uninstall` and `doctor` share.

import { basename, resolve } from "node:path";
import { CLIENTS, DEFAULT_CLIENT } from "../../clients/index.ts";
import { SCOPES } from "../../clients/setup.ts";
import type { Outcome, Request } from "../../install/install.ts";
import { allSites, defaultRoot, hasManifest, type Site, siteFor } from "../../install/site.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { counted, oneLine } from "../../system/wording.ts";
import type { Values } from "./arguments.ts";
import { JSON_FLAG } from "./command.ts";
import { print, printJson, talk } from "./output.ts";

export const TARGET_FLAG = {
  type: "string",
  valueHint: "DIR",
  description: "The project's folder (default: the project around the current one)",
} as const;

export const SCOPE_FLAGS = {
  client: {
    type: "enum",
    options: [...CLIENTS.map(({ id }) => id), "all"],
    multiple: true,
    description: "The coding agent (default: claude). all: each that is found on this machine",
  },
  scope: {
    type: "enum",
    options: SCOPES,
    description:
      "user: all your projects (default); project: one, for the team (default with --target); local: one, for you alone",
  },
  target: TARGET_FLAG,
  "dry-run": { type: "boolean", description: "List the changes and make none" },
  json: JSON_FLAG,
} as const;

export type ScopeFlags = Values<typeof SCOPE_FLAGS>;

export function targetFolder(target: string | undefined): string {
  if (target === undefined) return defaultRoot();
  if (target === "") throw new UsageError("--target needs a value.");
  if (!isFolder(target)) throw new Failure(`--target ${oneLine(target)} is not an existing folder.`);
  const folder = resolve(target);
  if (CLIENTS.some(({ files }) => files.projectFolder === basename(folder))) {
    throw new UsageError(`--target names the project, not its ${basename(folder)} folder.`);
  }
  return folder;
}

/** The client's program is on PATH, or fable is installed in it. */
export function isInUse(site: Site): boolean {
  return hasManifest(site) || Bun.which(site.setup.program.name) !== null;
}

export function readRequests({ client: named, scope: given, target, "dry-run": dryRun }: ScopeFlags): Request[] {
  const root = targetFolder(target);
  const scope = given ?? (target === undefined ? "user" : "project");
  const found = named.includes("all") ? allSites(root).filter((site) => site.scope === scope && isInUse(site)) : [];
  const chosen = CLIENTS.filter((client) => named.includes(client.id) || found.some((site) => site.client === client));
  if (named.length > 0 && chosen.length === 0) {
    throw new Failure(`No client with a ${scope} scope was found on PATH. Name one with --client.`);
  }
  return (named.length > 0 ? chosen : [DEFAULT_CLIENT]).map((client) => ({
    site: siteFor(root, scope, client),
    dryRun,
  }));
}

/** Plans for every client before it writes for any, so that one unreadable file leaves them all as they were. */
export function forEachClient(requests: readonly Request[], work: (request: Request) => Outcome): Outcome[] {
  if (requests.length > 1) for (const request of requests) work({ ...request, dryRun: true });
  return requests.map(work);
}

const PAST_TENSE = { create: "created", update: "updated", remove: "removed" } as const;

/** Each file once. A real run sums up a folder of prompts in one line, and a dry run lists them. */
function changeLines({ site, changes }: Outcome, dryRun: boolean): string[] {
  const groups = Map.groupBy(changes, ({ path, action, backUp }) => {
    const name = isWithin(path, site.folder) ? portableRelative(site.folder, path) : path;
    if (dryRun) return `would ${action} ${name}`;
    return `${PAST_TENSE[action]} ${backUp ? name : name.replace(/^(skills|agents|workflows)\/.*/, "$1/")}`;
  });
  return [...groups].map(
    ([line, { length }]) => `  ${line}${line.endsWith("/") ? ` (${counted(length, "file")})` : ""}`,
  );
}

function distinctChanges(outcomes: readonly Outcome[]): Outcome["changes"] {
  const all = outcomes.flatMap(({ changes }) => changes);
  return all.filter((one, index) => all.findIndex(({ path }) => path === one.path) === index);
}

export function report(
  outcomes: readonly Outcome[],
  headline: (hasChanges: boolean) => string,
  flags: ScopeFlags,
): void {
  const dryRun = flags["dry-run"];
  if (flags.json) {
    const clients = outcomes.map(({ site, backup }) => ({
      client: site.client.id,
      folder: site.folder,
      backup: backup ?? null,
    }));
    printJson({
      scope: outcomes[0]?.site.scope,
      folder: clients[0]?.folder,
      dryRun,
      changes: distinctChanges(outcomes).map(({ action, path }) => ({ action, path })),
      migrated: outcomes.flatMap(({ migrated }) => migrated),
      warnings: outcomes.flatMap(({ warnings }) => warnings),
      backup: clients[0]?.backup,
      clients,
    });
    return;
  }
  for (const outcome of outcomes) {
    const { site, warnings, migrated, backup } = outcome;
    const changes = distinctChanges([outcome]);
    print(`${headline(changes.length > 0)} (${site.client.name}, ${site.scope} scope, ${site.folder})`);
    for (const line of changeLines({ ...outcome, changes }, dryRun)) print(line);
    for (const kit of migrated) print(`  ${dryRun ? "would unhook" : "unhooked"} ${kit}`);
    if (backup) print(`  backup in ${backup}`);
    for (const warning of warnings) talk.warn(warning);
  }
}
