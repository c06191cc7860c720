// What `install`, `uninstall` and `doctor` share.

import { basename, resolve } from "node:path";
import { CLIENTS } from "../../clients/index.ts";
import { SCOPES, type Scope } from "../../clients/setup.ts";
import type { Outcome, Request } from "../../install/install.ts";
import { defaultRoot, siteFor } from "../../install/site.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { isWithin, portableRelative } from "../../system/paths.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { JSON_FLAG } from "./command.ts";
import { print, printJson, talk } from "./output.ts";

export const TARGET_FLAG = {
  type: "string",
  valueHint: "DIR",
  description: "The project's folder (default: the project around the current one)",
} as const;

export const SCOPE_FLAGS = {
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

export interface ScopeFlags {
  readonly scope: Scope | undefined;
  readonly target: string | undefined;
  readonly "dry-run": boolean;
  readonly json: boolean;
}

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

export function readRequest({ scope, target, "dry-run": dryRun }: ScopeFlags): Request {
  return { site: siteFor(targetFolder(target), scope ?? (target === undefined ? "user" : "project")), dryRun };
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

export function report(outcome: Outcome, headline: string, flags: ScopeFlags): void {
  const { site, warnings, migrated, backup } = outcome;
  const dryRun = flags["dry-run"];
  const changes = outcome.changes.filter((one, index, all) => all.findIndex(({ path }) => path === one.path) === index);
  if (flags.json) {
    const files = changes.map(({ action, path }) => ({ action, path }));
    printJson({
      scope: site.scope,
      folder: site.folder,
      dryRun,
      changes: files,
      migrated,
      warnings,
      backup: backup ?? null,
    });
    return;
  }
  print(`${headline} (${site.scope} scope, ${site.folder})`);
  for (const line of changeLines({ ...outcome, changes }, dryRun)) print(line);
  for (const kit of migrated) print(`  ${dryRun ? "would unhook" : "unhooked"} ${kit}`);
  if (backup) print(`  backup in ${backup}`);
  for (const warning of warnings) talk.warn(warning);
}
