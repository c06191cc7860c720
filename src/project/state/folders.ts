import { quickDigest } from "../../system/digest.ts";
import { Failure } from "../../system/errors.ts";
import { fileLabel, safeFileName } from "../../system/file-names.ts";
import { absolutePath, homeDirectory, inside, isAbsolutePath, lastName } from "../../system/paths.ts";

export const CONFIG_SUMMARIES = "config-summaries";

/** fable's private folder. It may not exist yet: make it with `makePrivateDirectory`. */
export function stateDirectory(): string {
  const { FABLE_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (FABLE_STATE_DIR) return absolutePath(FABLE_STATE_DIR);
  if (XDG_STATE_HOME && isAbsolutePath(XDG_STATE_HOME)) return inside(absolutePath(XDG_STATE_HOME), "fable");
  if (process.platform === "win32" && LOCALAPPDATA) return inside(absolutePath(LOCALAPPDATA), "fable");
  const home = homeDirectory();
  if (!home) throw new Failure("fable has no folder for its state. Set HOME or FABLE_STATE_DIR.");
  return process.platform === "win32"
    ? inside(absolutePath(home), "AppData", "Local", "fable")
    : inside(absolutePath(home), ".local", "state", "fable");
}

export function sessionDirectory(sessionId: string): string {
  return inside(stateDirectory(), "sessions", safeFileName(sessionId));
}

/** State that belongs to one folder of work and outlasts sessions, such as receipts and snapshots. */
export function projectStateDirectory(root: string): string {
  const spelling = process.platform === "win32" ? root.toLowerCase() : root;
  return inside(stateDirectory(), "projects", `${fileLabel(lastName(root))}-${quickDigest(spelling)}`);
}

export function snapshotDirectory(root: string): string {
  return inside(projectStateDirectory(root), "snapshots");
}

/** A cache: each file in it is named by the config that it sums up, and is made again when it is missing. */
export function configSummariesDirectory(): string {
  return inside(stateDirectory(), CONFIG_SUMMARIES);
}
