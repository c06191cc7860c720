import { join } from "node:path";
import { isLink } from "../system/files.ts";
import { foldersAbove } from "../system/paths.ts";
import { type Change, change, type Plan, textChanges } from "./changes.ts";
import { type Installed, ignoreListChanges, inSite, recordedDigests } from "./installed.ts";
import { blockRemoval } from "./instructions.ts";
import { promptState } from "./prompts.ts";
import { hasManifest, type Site } from "./site.ts";
import { unwire } from "./wiring.ts";

/** Every prompt that this version can write. */
export function shippedFiles({ setup }: Site): Map<string, string> {
  return new Map([...setup.prompts(false), ...setup.prompts(true)]);
}

export function isNamedForFable(folder: string): boolean {
  return folder.includes("/fable");
}

/** Removes those of the named prompts that are ours and untouched, unless the folder's other scope still uses them. */
export function planPromptRemoval(installed: Installed, names: readonly string[]): Plan {
  const { site, manifest, sibling } = installed;
  const shipped = shippedFiles(site);
  const changes: Change[] = [];
  const warnings: string[] = [];
  const parents: string[] = [];
  for (const name of names.filter((candidate) => !sibling?.files[candidate])) {
    const path = join(site.folder, name);
    const state = promptState(site.folder, name, shipped.get(name), recordedDigests(installed, name));
    if (state === "missing") continue;
    if (state === "edited") warnings.push(`${path} is kept, because it was edited.`);
    else if (state === "foreign" || isLink(path)) warnings.push(`${path} is kept, because it is not fable's.`);
    else {
      changes.push(change(path, undefined));
      parents.push(".", ...foldersAbove(name));
    }
  }
  const folders = manifest
    ? parents.filter((parent) => isNamedForFable(parent) || manifest.folders.includes(parent))
    : parents;
  return { changes, folders: inSite(site, folders), warnings };
}

export function planUninstall(installed: Installed): Plan {
  const { site, settings, manifest, before, isOurs } = installed;
  const unhooked = textChanges(settings, unwire(settings.content?.text, site, before, isOurs));
  const prompts = planPromptRemoval(installed, manifest ? Object.keys(manifest.files) : [...shippedFiles(site).keys()]);
  const madeFolders = manifest
    ? [...manifest.folders, ...Object.keys(manifest.files).flatMap(foldersAbove).filter(isNamedForFable)]
    : unhooked.length > 0
      ? ["."]
      : [];
  return {
    changes: [
      ...unhooked,
      ...prompts.changes,
      ...blockRemoval(site),
      ...ignoreListChanges(installed, undefined),
      ...(hasManifest(site) ? [change(site.manifestPath, undefined, !manifest)] : []),
    ],
    folders: [...prompts.folders, ...inSite(site, madeFolders)],
    warnings: [...installed.warnings, ...prompts.warnings],
  };
}
