import { basename, dirname, join } from "node:path";
import { writeTextFile } from "../system/atomic-write.ts";
import { utf8File } from "../system/encoding.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { createFilledFolder } from "../system/new-folder.ts";
import { removeTemporaries } from "../system/temporaries.ts";
import { containedFablePath } from "./fable-files.ts";
import type { Project } from "./project.ts";

/**
 * Changes or creates a file at the top of `.fable/`, atomically, in its own encoding, and safely beside parallel callers.
 * `change` gets undefined for a file that does not exist, and returns undefined to write nothing. It is called again if
 * another process creates `.fable/` in the meantime.
 */
export function editFableFile(
  project: Project,
  name: string,
  change: (text: string | undefined) => string | undefined,
): void {
  const path = containedFablePath(project, name);
  const folder = dirname(path);
  if (!statOf(folder)) {
    const text = change(undefined);
    if (text === undefined) return;
    if (createFilledFolder(folder, (draft) => writeTextFile(join(draft, name), utf8File(text)))) return;
  }
  // The lock lies beside the file, because a sandboxed shell may be unable to write anywhere else.
  withLock(containedFablePath(project, `.${basename(path)}.lock`), () => {
    removeTemporaries(folder, basename(path));
    const before = readTextFile(path);
    const text = change(before?.text);
    if (text !== undefined && text !== before?.text) writeTextFile(path, { ...(before ?? utf8File("")), text });
  });
}
