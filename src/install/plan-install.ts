import { join } from "node:path";
import { requireType, settingsIn } from "../clients/settings-file.ts";
import { Failure } from "../system/errors.ts";
import { isLink } from "../system/files.ts";
import { missingFolders } from "../system/new-folder.ts";
import { portableRelative } from "../system/paths.ts";
import { VERSION } from "../system/self.ts";
import { type Change, change, type Plan, textChanges } from "./changes.ts";
import { hasOurStatusLine, otherStatusLine, statusLineCommand } from "./conveniences.ts";
import { type Installed, ignoreListChanges, recordedDigests } from "./installed.ts";
import { blockChanges, blockRemoval } from "./instructions.ts";
import { MANIFEST_FORMAT, type Manifest, renderManifest, type SettingsBefore } from "./manifest.ts";
import { kitThatShips, withoutKits } from "./migration/migration.ts";
import { isNamedForFable, planPromptRemoval, shippedFiles } from "./plan-uninstall.ts";
import { promptDigest, promptState, promptsFor } from "./prompts.ts";
import { describeBefore, hasCurrentHooks, unwire, type Wiring, wantedHooks, wire } from "./wiring.ts";

interface InstallOptions extends Wiring {
  /** Whether an older kit's entries go, and its files may be replaced by ours of the same name. */
  readonly migrate: boolean;
  readonly hooksOnly: boolean;
}

interface PromptPlan {
  readonly changes: Change[];
  readonly files: Manifest["files"];
  readonly warnings: string[];
}

interface SettingsPlan {
  readonly text: string;
  readonly before: SettingsBefore;
  readonly warnings: string[];
}

function planPrompts(installed: Installed, wanted: Map<string, string>, migrate: boolean): PromptPlan {
  const { site, sibling } = installed;
  const plan: PromptPlan = { changes: [], files: {}, warnings: [] };
  for (const [name, content] of wanted) {
    const path = join(site.folder, name);
    const recorded = recordedDigests(installed, name);
    const state = promptState(site.folder, name, content, recorded);
    // One person's install must not change what the team has committed.
    const isTheTeams = site.scope === "local" && sibling?.files[name] !== undefined && state === "outdated";
    const kit = isLink(path) ? undefined : kitThatShips(name);
    if (state === "foreign" && !(migrate && kit)) {
      const remedy = kit ? `If it is ${kit.name}'s, --migrate replaces it.` : "Move it away to get fable's.";
      plan.warnings.push(`${path} is kept, because it is not fable's. ${remedy}`);
    } else if (state === "edited" || isTheTeams) {
      plan.files[name] = [...new Set(recorded)];
      if (!isTheTeams) plan.warnings.push(`${path} is kept, because it was edited. Delete it to get fable's.`);
    } else {
      plan.files[name] = [promptDigest(content)];
      if (state !== "current") plan.changes.push(change(path, content, state === "foreign"));
    }
  }
  return plan;
}

function planSettings(installed: Installed, options: InstallOptions): SettingsPlan {
  const { site, settings, manifest, before, isOurs } = installed;
  const { program, style, migrate } = options;
  requireType(settings, ["hooks"], "object");
  for (const [event] of wantedHooks(site, program)) requireType(settings, ["hooks", event], "array");
  const text = migrate && settings.content ? withoutKits(settings.content.text) : settings.content?.text;
  const now = settingsIn(text);
  const styleIsRight = style ? installed.styleIsSelected : before.outputStyle === undefined;
  const hasStatusLine = hasOurStatusLine(text, site, before);
  const wantsStatusLine = options.statusLine ?? hasStatusLine;
  // A rule that the user has taken out since stays out, until the hooks themselves change.
  const restIsRight = styleIsRight && wantsStatusLine === hasStatusLine;
  if (text !== undefined && manifest && restIsRight && hasCurrentHooks(now, site, program, manifest.program)) {
    return { text, before, warnings: [] };
  }
  const original = unwire(text, site, before, isOurs);
  const theirs = wantsStatusLine ? otherStatusLine(original, site) : undefined;
  const statusLine = wantsStatusLine && !theirs;
  const described = {
    ...describeBefore(original, site, style),
    statusLine: statusLine ? statusLineCommand(program) : undefined,
  };
  const isDangling = original === undefined && isLink(settings.path);
  return {
    text: wire(original, site, { ...options, statusLine }),
    before: isDangling ? { ...described, file: "dangling" } : described,
    warnings: theirs
      ? [`The status line in ${theirs} is kept. To show fable's too, pipe its input to \`fable statusline\`.`]
      : [],
  };
}

/** What is written first: it owns the old files and the new, so that a kill in between loses track of neither. */
function duringUpgrade(old: Manifest | undefined, next: Manifest): Manifest {
  const files = { ...old?.files };
  for (const [name, digests] of Object.entries(next.files)) {
    files[name] = [...new Set([...(files[name] ?? []), ...digests])];
  }
  const outputStyle = next.before.outputStyle ?? old?.before.outputStyle;
  const statusLine = next.before.statusLine ?? old?.before.statusLine;
  return { ...next, files, before: { ...next.before, outputStyle, statusLine } };
}

function refuseSecondDoctrine(installed: Installed): void {
  const { folder, setup } = installed.site;
  const rule = setup.doctrine?.rule;
  if (!rule) return;
  const state = promptState(folder, rule, setup.prompts(false).get(rule), recordedDigests(installed, rule));
  if (state !== "edited") return;
  throw new Failure(
    `${join(folder, rule)} was edited, so it would stay and load beside the output style. Move it away first.`,
  );
}

export function planInstall(installed: Installed, options: InstallOptions): Plan {
  const { site, manifest: old, sibling } = installed;
  if (options.style) refuseSecondDoctrine(installed);
  const settings = planSettings(installed, options);
  const wanted = promptsFor(site, options);
  const prompts = planPrompts(installed, wanted, options.migrate);
  const earlier = old ? Object.keys(old.files) : [...shippedFiles(site).keys()];
  const dropped = planPromptRemoval(
    installed,
    earlier.filter((name) => !wanted.has(name)),
  );
  const newFolders = [site.manifestPath, site.settingsPath, ...prompts.changes.map(({ path }) => path)]
    .flatMap(missingFolders)
    .map((folder) => portableRelative(site.folder, folder) || ".")
    .filter((folder) => !isNamedForFable(folder));
  const manifest: Manifest = {
    v: MANIFEST_FORMAT,
    version: VERSION,
    program: [...options.program],
    before: settings.before,
    hooksOnly: options.hooksOnly || undefined,
    folders: [...new Set([...(old?.folders ?? []), ...(sibling?.folders ?? []), ...newFolders])].sort(),
    files: prompts.files,
  };
  const interim = duringUpgrade(old, manifest);
  const record = (next: Manifest, last: Manifest | undefined): Change[] =>
    Bun.deepEquals(next, last) ? [] : [change(site.manifestPath, renderManifest(next, site), !last)];
  return {
    changes: [
      ...record(interim, old),
      ...ignoreListChanges(installed, manifest),
      ...prompts.changes,
      ...(options.hooksOnly ? blockRemoval(site) : blockChanges(site)),
      ...textChanges(installed.settings, settings.text),
      ...dropped.changes,
      ...record(manifest, interim),
    ],
    folders: dropped.folders,
    warnings: [...installed.warnings, ...settings.warnings, ...prompts.warnings, ...dropped.warnings],
  };
}
