import type { Command } from "../../shell/command.ts";
import { isAtOrBelow, isBelow, nameOf, parentPath, resolved } from "../../shell/paths.ts";
import { linkStatOf } from "../../system/files.ts";
import type { Objection } from "../objections.ts";
import type { DiskState } from "./disk-state.ts";
import { isInToolFolder } from "./disposable.ts";
import { fileLandmark, folderLandmark, isGitStore, type Landmark } from "./landmarks.ts";

/** How much of a place goes. */
type Extent = "file" | "contents" | "tree";

const NARROWER = "Name the exact files or the subfolder that you mean.";

/** The objection to deleting a place that is known by name, if it is one. Reads no folder and asks no git. */
export function objectionToPlace(
  path: string,
  extent: Extent,
  command: Command,
  disk: DiskState,
): Objection | undefined {
  const landmark = landmarkAt(path, extent, command, disk);
  if (!landmark) return undefined;
  const place = `${extent === "contents" ? "everything in " : ""}${command.place === "local" ? disk.shown(path) : path}`;
  const where = { local: "", remote: " on the other machine", container: " in the container" }[command.place];
  return {
    rule: landmark.isCatastrophe ? "guard-catastrophe" : "guard-loss",
    what: `delete ${place}${where}: ${landmark.title}`,
    instead: NARROWER,
  };
}

function landmarkAt(path: string, extent: Extent, command: Command, disk: DiskState): Landmark | undefined {
  const isLocal = command.place === "local";
  const home = isLocal ? disk.home : undefined;
  const inProject = isLocal && isBelow(path, disk.projectRoot);
  // On macOS and Windows, /tmp is another name for a folder elsewhere.
  if (isLocal ? disk.isTemporary(`${resolved(parentPath(path))}/${nameOf(path)}`) : /^(\/var)?\/tmp(\/|$)/.test(path))
    return undefined;
  if (isGitStore(path)) {
    const isOwn = isLocal && isAtOrBelow(path, `${disk.projectRoot}/.git`);
    const isNew = isLocal && (linkStatOf(path) ? disk.session.created(path) : disk.makesRepository);
    const isScratch = !isOwn && (isNew || isInToolFolder(path));
    return isScratch ? undefined : { title: "the repository's history", isCatastrophe: true };
  }
  if (extent === "file") return fileLandmark(path, home);
  if (extent === "contents" && isLocal && resolved("/tmp") === resolved(path)) return undefined;

  const landmark = folderLandmark(path, home);
  if (landmark?.isCatastrophe) return landmark;
  if (!isLocal) return landmark;
  if (isBelow(disk.projectRoot, path)) return { title: "the project lies inside it", isCatastrophe: true };
  if (home !== undefined && isBelow(home, path)) return { title: "a home folder lies inside it", isCatastrophe: true };
  if (path === disk.projectRoot && extent === "tree") return { title: "the whole project", isCatastrophe: true };
  if (/\/\.git\/logs$/.test(path) && linkStatOf(path))
    return { title: "the reflog and the stashes", isCatastrophe: false };
  // A project may live in /var/lib or ~/Documents, and then git knows better than the name does.
  return path === disk.projectRoot || (inProject && linkStatOf(`${disk.projectRoot}/.git`)) ? undefined : landmark;
}
