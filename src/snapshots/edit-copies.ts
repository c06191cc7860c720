// An edit is paid for on every call, so it gets no snapshot. The file is copied aside, once before its first change and
// again after each, and the next snapshot takes the copies into the store.
import type { Project } from "../project/project.ts";
import { snapshotDirectory } from "../project/state/folders.ts";
import { quickDigest } from "../system/digest.ts";
import { fs, makePrivateDirectory, statOf } from "../system/files.ts";
import { inside, isWithin, realPath, temporaryDirectory } from "../system/paths.ts";

/** In a store. It holds `NAME.path`, which says whose copies `NAME.before` and `NAME.after` are. */
export const EDITS_FOLDER = "edits";
const LARGEST_COPIED = 64 * 1024 * 1024;

export function copyAside(paths: readonly string[], when: "before" | "after", project: Project): void {
  const root = project.gitRoot ?? project.root;
  for (const spelling of paths) {
    const path = realPath(spelling);
    const isOutside = !isWithin(path, root);
    if (isOutside && isWithin(path, realPath(temporaryDirectory()))) continue;
    try {
      const folder = inside(snapshotDirectory(root), EDITS_FOLDER);
      const name = inside(folder, quickDigest(path));
      const stats = statOf(path);
      const isKnown = fs.existsSync(`${name}.path`);
      if (!stats?.isFile() || stats.size > LARGEST_COPIED || (isKnown && when === "before")) continue;
      if (!isKnown) makePrivateDirectory(folder);
      // Writing over a file would make some file systems flush it.
      if (fs.existsSync(`${name}.${when}`)) fs.unlinkSync(`${name}.${when}`);
      fs.copyFileSync(path, `${name}.${when}`, fs.constants.COPYFILE_FICLONE);
      if (!isKnown) fs.writeFileSync(`${name}.path`, isOutside ? path : path.slice(inside(root, "").length));
    } catch {
      // The edit goes ahead. The next prompt reports state that cannot be written.
    }
  }
}
