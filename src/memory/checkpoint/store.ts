import { editFableFile } from "../../project/fable-edits.ts";
import { containedFablePath, fablePath } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { digest } from "../../system/digest.ts";
import { lineEndOf } from "../../system/encoding.ts";
import { statOf } from "../../system/files.ts";
import type { FableFolder } from "../fable-folder.ts";
import type { Privacy } from "../privacy.ts";
import { formatCheckpoint, readStamp, type Stamp, titleTime, withoutStamp } from "./format.ts";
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

function savedAt(project: Project, name: string, source: string): number {
  const modified = statOf(fablePath(project, name))?.mtimeMs ?? Date.now();
  return readStamp(source)?.at ?? titleTime(source) ?? modified;
}

/** Names sort by the time of replacement. The digest keeps those from two branches from colliding in a merge. */
function keepEarlier(project: Project, source: string, at: number): void {
  const time = new Date(at).toISOString().replace(/[:.]/g, "-");
  writeAtomically(containedFablePath(project, `${EARLIER_FOLDER}/${time}-${digest(source).slice(0, 6)}.md`), source);
}

/** The one that it replaces is copied away first, so a kill at any moment loses neither. */
export function saveCheckpoint(project: Project, markdown: string, privacy: Privacy): void {
  privacy.require("The checkpoint", markdown);
  const { lines, ...position } = readPosition(project, privacy);
  editFableFile(project, CHECKPOINT_FILE, (previous = "") => {
    const at = Date.now();
    if (previous.trim()) keepEarlier(project, previous, at);
    return formatCheckpoint(markdown, { v: 1, at, ...position }, lines).replaceAll("\n", lineEndOf(previous));
  });
}

export function readCheckpoint(folder: FableFolder, name = CHECKPOINT_FILE): Checkpoint | undefined {
  const source = folder.read(name);
  if (source === undefined) return undefined;
  const stamp = readStamp(source);
  return { name, markdown: withoutStamp(source), savedAt: savedAt(folder.project, name, source), stamp };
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
