import { join } from "node:path";
import { readSettingsFile, type SettingsFile, settingsIn } from "../clients/settings-file.ts";
import { type HookEntry, hookEntries } from "../clients/settings-hooks.ts";
import { Failure } from "../system/errors.ts";
import { isLink } from "../system/files.ts";
import type { Change } from "./changes.ts";
import { excludeChanges } from "./git-exclude.ts";
import { type Manifest, readManifest, type SettingsBefore } from "./manifest.ts";
import { isOurEntry, programFor } from "./program.ts";
import { hasManifest, type Site, siblingOf } from "./site.ts";
import { usesOurStyle } from "./wiring.ts";

/** What one scope holds now. */
export interface Installed {
  readonly site: Site;
  readonly settings: SettingsFile;
  readonly manifest: Manifest | undefined;
  /** The manifest of the other scope in the same folder, which shares the prompt files. */
  readonly sibling: Manifest | undefined;
  readonly before: SettingsBefore;
  /** An install chose the output style, and the user has not picked another since. */
  readonly styleIsSelected: boolean;
  readonly isOurs: (entry: HookEntry) => boolean;
  readonly warnings: readonly string[];
}

export function readInstalled(site: Site): Installed {
  const settings = readSettingsFile(site.settingsPath);
  const manifest = readManifest(site);
  if (!manifest && isLink(site.manifestPath)) {
    throw new Failure(`${site.manifestPath} is a symlink to something that is not fable's manifest. Remove the link.`);
  }
  const other = siblingOf(site);
  const program = programFor(site.scope);
  const isOurs = (entry: HookEntry): boolean => isOurEntry(entry, manifest?.program) || isOurEntry(entry, program);
  const values = settingsIn(settings.content?.text);
  // With no record, the best guess is that whatever our entries leave empty was made for them.
  const isWired = hookEntries(values).some(isOurs);
  const guessed: SettingsBefore = { file: "absent", empty: {}, outputStyle: isWired ? {} : undefined };
  const before = manifest?.before ?? guessed;
  // The user has moved the file that we made into their dotfiles, so it is theirs now.
  const isAdopted = before.file === "absent" && isLink(site.settingsPath);
  const damaged = !manifest && hasManifest(site);
  return {
    site,
    settings,
    manifest,
    sibling: other && readManifest(other),
    before: isAdopted ? { ...before, file: "present" } : before,
    styleIsSelected: before.outputStyle !== undefined && usesOurStyle(values, site),
    isOurs,
    warnings: damaged ? [`${site.manifestPath} is damaged, so only this version's own files are recognised.`] : [],
  };
}

/** Digests of what either scope in the folder wrote at this path. */
export function recordedDigests({ manifest, sibling }: Installed, name: string): string[] {
  return [...(manifest?.files[name] ?? []), ...(sibling?.files[name] ?? [])];
}

/** The change to git's ignore list once this scope's manifest is the given one. */
export function ignoreListChanges({ site, sibling }: Installed, manifest: Manifest | undefined): Change[] {
  if (site.scope === "local") return excludeChanges(site, manifest, sibling);
  const local = siblingOf(site);
  return local && sibling ? excludeChanges(local, sibling, manifest) : [];
}

export function inSite({ folder }: Site, names: readonly string[]): string[] {
  return names.map((name) => join(folder, name));
}
