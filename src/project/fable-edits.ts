import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeTextFile } from "../system/atomic-write.ts";
import { utf8File } from "../system/encoding.ts";
import { readTextFile, removeIfEmpty } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { removeTemporaries } from "../system/temporaries.ts";
import { containedFablePath } from "./fable-files.ts";
import type { Project } from "./project.ts";

/**
 * Changes or creates a file of `.fable/`, atomically, in its own encoding, and safely beside parallel callers.
 * `change` gets undefined for a file that does not exist, and returns undefined to write nothing.
 */
export function editFableFile(
  project: Project,
  name: string,
  change: (text: string | undefined) => string | undefined,
): void {
  const path = containedFablePath(project, name);
  const created = mkdirSync(dirname(path), { recursive: true });
  try {
    // The lock lies beside the file, because a sandboxed shell may be unable to write anywhere else.
    withLock(join(dirname(path), `.${basename(path)}.lock`), () => {
      removeTemporaries(dirname(path), basename(path));
      const before = readTextFile(path);
      const text = change(before?.text);
      if (text !== undefined && text !== before?.text) writeTextFile(path, { ...(before ?? utf8File("")), text });
    });
  } finally {
    // An empty `.fable/` is the old way of asking for rounds, so a write that came to nothing must not leave one.
    if (created) removeIfEmpty(created);
  }
}
