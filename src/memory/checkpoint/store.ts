import { readFileSync } from "node:fs";
import { editFableFile } from "../../project/fable-edits.ts";
import { containedFablePath, fablePath } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { digest } from "../../system/digest.ts";
import { decodeText, isLegacy, lineEndOf } from "../../system/encoding.ts";
import { statOf } from "../../system/files.ts";
import { removeTemporaries } from "../../system/temporaries.ts";
import type { FableFolder } from "../fable-folder.ts";
import type { Privacy } from "../privacy.ts";
import { formatCheckpoint, readStamp, type Stamp, withoutStamp, writtenAt } from "./format.ts";
import { readPosition } from "./position.ts";

export const CHECKPOINT_FILE = "CHECKPOINT.md";
const EARLIER_FOLDER = "checkpoints";

export interface Checkpoint {
  /** Its file, within `.fable/`. */
  readonly name: string;
  readonly markdown: string;
  readonly savedAt: number;
  readonly stamp: Stamp | undefined;
}

/** Names sort by the time of replacement. The digest keeps those from two branches from colliding in a merge. */
function earlierName(source: string, at: number): string {
  return `${EARLIER_FOLDER}/${new Date(at).toISOString().replace(/[:.]/g, "-")}-${digest(source).slice(0, 6)}.md`;
}

/** The one that it replaces is copied away first, so a kill at any moment loses neither. */
export function saveCheckpoint(project: Project, markdown: string, privacy: Privacy): void {
  privacy.require("The checkpoint", markdown);
  const { lines, ...position } = readPosition(project, privacy);
  const path = fablePath(project, CHECKPOINT_FILE);
  editFableFile(project, CHECKPOINT_FILE, (previous = "") => {
    const at = Date.now();
    const text = formatCheckpoint(markdown, { v: 1, at, ...position }, lines).replaceAll("\n", lineEndOf(previous));
    if (!previous.trim()) return text;
    const bytes = readFileSync(path);
    removeTemporaries(containedFablePath(project, EARLIER_FOLDER));
    writeAtomically(containedFablePath(project, earlierName(previous, at)), bytes);
    if (!isLegacy(decodeText(bytes))) return text;
    // A legacy code page could not hold even the title, and none of the old text stays, so the file becomes UTF-8.
    writeAtomically(path, text);
    return undefined;
  });
}

export function readCheckpoint(folder: FableFolder, name = CHECKPOINT_FILE): Checkpoint | undefined {
  const source = folder.read(name);
  if (source === undefined) return undefined;
  const stamp = readStamp(source);
  const savedAt = stamp?.at ?? writtenAt(source, statOf(fablePath(folder.project, name))?.mtimeMs ?? Date.now());
  return { name, markdown: withoutStamp(source), savedAt, stamp };
}

/** Newest first. A save that was killed halfway leaves the same one twice, and it counts once. */
export function listCheckpoints(folder: FableFolder): Checkpoint[] {
  const earlier = folder.list(EARLIER_FOLDER).filter((name) => name.endsWith(".md"));
  return [CHECKPOINT_FILE, ...earlier.reverse()]
    .flatMap((name) => readCheckpoint(folder, name) ?? [])
    .filter(({ markdown, stamp }, index, all) => {
      const newer = all[index - 1];
      return markdown !== newer?.markdown || stamp?.at !== newer.stamp?.at;
    });
}
