import type { Stats } from "node:fs";
import { safeFileName } from "../system/file-names.ts";
import { linkStatOf } from "../system/files.ts";
import { inside, temporaryDirectory } from "../system/paths.ts";

/** A temp folder is shared, so a name in it may have been taken by someone else. Windows gives each user their own. */
function isOwn(stats: Stats | undefined): boolean {
  return stats?.isDirectory() === true && stats.uid === (process.getuid?.() ?? stats.uid);
}

export function isOwnFolder(path: string): boolean {
  return isOwn(linkStatOf(path));
}

/** The folder of all sessions. Where another user has taken its name, ours carries our user id. */
export function sessionsFolder(): { path: string; exists: boolean } {
  const usual = inside(temporaryDirectory(), "fable-mode-sessions");
  const stats = linkStatOf(usual);
  if (!stats || isOwn(stats)) return { path: usual, exists: stats !== undefined };
  const personal = `${usual}-${process.getuid?.() ?? 0}`;
  return { path: personal, exists: isOwnFolder(personal) };
}

/** Asked after every shell call. Where nothing has ever beaten, it costs one failed stat. */
export function hasHeartbeats(session: string): boolean {
  const { path, exists } = sessionsFolder();
  return exists && isOwnFolder(inside(path, safeFileName(session), "watchdog"));
}
