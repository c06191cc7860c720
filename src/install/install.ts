import { basename, dirname, join } from "node:path";
import type { Finding } from "../clients/setup.ts";
import { requireInside } from "../project/fable-files.ts";
import { findProject } from "../project/project.ts";
import { digest } from "../system/digest.ts";
import { decodeText } from "../system/encoding.ts";
import { withLock } from "../system/lock.ts";
import { missingFolders } from "../system/new-folder.ts";
import { isWithin, realPath, temporaryDirectory } from "../system/paths.ts";
import { removeTemporaries } from "../system/temporaries.ts";
import { applyPlan, type Change, type Plan } from "./changes.ts";
import { findIgnoreList } from "./git-exclude.ts";
import { type Installed, inSite, readInstalled } from "./installed.ts";
import { planMigration } from "./migration/migration.ts";
import { planInstall } from "./plan-install.ts";
import { planUninstall, shippedFiles } from "./plan-uninstall.ts";
import { BARE_NAME, programFor } from "./program.ts";
import { doubledDoctrine } from "./prompts.ts";
import type { Site } from "./site.ts";

export interface Request {
  readonly site: Site;
  readonly dryRun: boolean;
}

interface InstallRequest extends Request {
  /** Undefined keeps the earlier choice. */
  readonly style: boolean | undefined;
  readonly statusLine?: boolean;
  readonly hooksOnly?: boolean;
  readonly migrate: boolean;
}

export interface Outcome {
  readonly site: Site;
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
  /** The older kits that were switched off. */
  readonly migrated: readonly string[];
  readonly backup: string | undefined;
}

type Planned = Plan & Pick<Outcome, "migrated">;

/** What a killed install or uninstall was writing or removing. */
function removeLeftovers(site: Site): void {
  const ignoreList = site.scope === "local" ? findIgnoreList(site.folder) : undefined;
  const paths = [
    site.folder,
    ...missingFolders(site.folder),
    site.settingsPath,
    site.manifestPath,
    ...(site.instructionsPath ? [site.instructionsPath] : []),
    ...inSite(site, [...shippedFiles(site).keys()]),
    ...(ignoreList ? [ignoreList.path] : []),
  ];
  for (const path of paths.map((named) => realPath(named))) removeTemporaries(dirname(path), basename(path));
}

/** The links of a clone must not lead a project's install to the user's own files. The user's own links may go anywhere. */
function checkedPlan(site: Site, makePlan: (installed: Installed) => Planned): Planned {
  const check = (paths: readonly string[]): void => {
    if (site.scope === "user") return;
    const bounds = findProject(site.root).gitRoot ?? site.root;
    for (const path of paths)
      if (isWithin(path, site.folder) || path === site.instructionsPath) requireInside(path, bounds);
  };
  check([site.folder, site.settingsPath, site.instructionsPath ?? site.folder]);
  const plan = makePlan(readInstalled(site));
  check([...plan.changes.map(({ path }) => path), ...plan.folders]);
  return plan;
}

function carryOut({ site, dryRun }: Request, makePlan: (installed: Installed) => Planned): Outcome {
  if (dryRun) return { site, ...checkedPlan(site, makePlan), backup: undefined };
  // Not in the state folder, so that an install which needs no backup leaves nothing there.
  return withLock(join(temporaryDirectory(), `fable-install-${digest(realPath(site.folder))}.lock`), () => {
    const plan = checkedPlan(site, makePlan);
    removeLeftovers(site);
    return { site, ...plan, backup: applyPlan(plan) };
  });
}

function pathWarnings({ client }: Site, program: readonly string[]): string[] {
  if (Bun.which(BARE_NAME)) return [];
  const loss =
    program[0] === BARE_NAME
      ? "the hooks name it that way, so none of them will run"
      : "the hooks will run, but the skills call it by name";
  return [`\`fable\` is not on PATH: ${loss}. Add its folder to PATH before you start ${client.name}.`];
}

function asWarnings(findings: readonly Finding[]): string[] {
  return findings.flatMap((finding) => ("fix" in finding ? [`${finding.message} ${finding.fix}`] : []));
}

function ignoredFileWarnings({ site, settings }: Installed, { changes }: Plan): string[] {
  const written = changes.find(({ path }) => path === settings.path)?.content;
  const content = written === undefined ? settings.content : decodeText(Buffer.from(written));
  return (content ? site.setup.faults(content) : []).map(
    ({ problem, fix }) =>
      `${settings.path}, ${problem}. It is kept, but ${site.client.name} ignores the whole file, fable's hooks included, until that is gone. ${fix}`,
  );
}

function trustWarnings({ site, manifest }: Installed, { changes }: Plan): string[] {
  const { trust } = site.setup;
  if (!trust?.isOfEachEntry || !manifest || !changes.some(({ path }) => path === site.settingsPath)) return [];
  return [`The hooks have changed, so ${site.client.name} skips them until you trust them again. ${trust.howTo}`];
}

function planWithMigration(installed: Installed, request: InstallRequest): Planned {
  const { site, statusLine, migrate } = request;
  const migration = planMigration(site, migrate);
  const program = programFor(site.scope, site.setup.trust && installed.manifest?.program);
  const hooksOnly = request.hooksOnly ?? (!request.style && installed.manifest?.hooksOnly === true);
  const style = !hooksOnly && (request.style ?? installed.styleIsSelected);
  const plan = planInstall(installed, { program, style, statusLine, migrate, hooksOnly });
  return {
    changes: [...plan.changes, ...migration.changes],
    folders: plan.folders,
    migrated: migration.migrated,
    keepsBackup: migrate,
    warnings: [
      ...plan.warnings,
      ...migration.warnings,
      ...ignoredFileWarnings(installed, plan),
      ...asWarnings(site.setup.obstacles(site.root)),
      ...trustWarnings(installed, plan),
      ...pathWarnings(site, program),
    ],
  };
}

export function install(request: InstallRequest): Outcome {
  const outcome = carryOut(request, (installed) => planWithMigration(installed, request));
  const doubled = request.dryRun ? [] : doubledDoctrine(request.site);
  return { ...outcome, warnings: [...outcome.warnings, ...asWarnings(doubled)] };
}

export function uninstall(request: Request): Outcome {
  return carryOut(request, (installed) => ({ ...planUninstall(installed), migrated: [] }));
}
