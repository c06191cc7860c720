import { fablePath } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import { fs, statOf } from "../system/files.ts";

export const LEDGER_FILE = "LEDGER.md";
export const PDCA_SWITCH = ".pdca_enabled";

/** What git and file managers put into a folder that its owner thinks of as empty. */
const CLUTTER = [".gitkeep", ".keep", ".gitignore", ".DS_Store", "Thumbs.db", "desktop.ini"];
/** The locks and half-written files of a writer that is at work, or was killed. */
const IN_PASSING = /^\..+\.(?:lock(?:\.|$)|fable-tmp$)/;

function hasFableFile(project: Project, name: string): boolean {
  return project.fableDirectory !== undefined && statOf(fablePath(project, name)) !== undefined;
}

export function hasLedger(project: Project): boolean {
  return hasFableFile(project, LEDGER_FILE);
}

/** A `.fable/` that only holds memory files does not opt in. An empty one does, as `mkdir .fable` always has. */
export function usesRounds(project: Project): boolean {
  if (!project.fableDirectory) return false;
  if (hasLedger(project)) return true;
  return fs.readdirSync(project.fableDirectory).every((name) => CLUTTER.includes(name) || IN_PASSING.test(name));
}

export function usesPdca(project: Project): boolean {
  return hasFableFile(project, PDCA_SWITCH);
}

/** `fable run`, `relay` and `eval` set this for the sessions that they start. */
export function isUnattended(): boolean {
  return process.env.FABLE_UNATTENDED === "1";
}
