import { basename, isAbsolute, join, resolve } from "node:path";
import { quickDigest } from "../system/digest.ts";
import { Failure } from "../system/errors.ts";
import { homeDirectory, safeFileName } from "../system/paths.ts";

/** fable's private folder. It may not exist yet: make it with `makePrivateDirectory`. */
export function stateDirectory(): string {
  const { FABLE_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (FABLE_STATE_DIR) return resolve(FABLE_STATE_DIR);
  if (XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME)) return join(XDG_STATE_HOME, "fable");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "fable");
  const home = homeDirectory();
  if (!home) throw new Failure("fable has no folder for its state. Set HOME or FABLE_STATE_DIR.");
  return process.platform === "win32"
    ? join(home, "AppData", "Local", "fable")
    : join(home, ".local", "state", "fable");
}

export function sessionDirectory(sessionId: string): string {
  return join(stateDirectory(), "sessions", safeFileName(sessionId));
}

/** State that belongs to one folder of work and outlasts sessions, such as receipts and snapshots. */
export function projectStateDirectory(root: string): string {
  const label = basename(root).replace(/[^\w-]+/g, "_");
  const spelling = process.platform === "win32" ? root.toLowerCase() : root;
  return join(stateDirectory(), "projects", `${label.slice(0, 40)}-${quickDigest(spelling)}`);
}
