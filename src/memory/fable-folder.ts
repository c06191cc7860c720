import { readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { containedFablePath, fablePath, readFableFile } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import { splitLines } from "../system/encoding.ts";
import { errorMessage } from "../system/errors.ts";
import { isFolder } from "../system/files.ts";
import { gitLayout } from "../system/git-layout.ts";
import { portableRelative } from "../system/paths.ts";
import { printable } from "../system/wording.ts";

/** Characters that `.fable/` may add to a session's start. After compaction the user's requests need the room more. */
export const MEMORY_ROOM = { atStart: 3000, afterCompaction: 1200 };

/** Reads `.fable/` for display. One file that is refused does not hide the others: it is noted in `problems`. */
export class FableFolder {
  constructor(
    readonly project: Project,
    readonly problems: string[] = [],
  ) {}

  /** From a linked worktree, the main checkout's folder, unless that is this one. */
  ofMainCheckout(): FableFolder | undefined {
    const { cwd, root, gitRoot, fableDirectory } = this.project;
    if (!gitRoot) return undefined;
    const { gitDirectory, commonDirectory } = gitLayout(gitRoot);
    if (gitDirectory === commonDirectory || basename(commonDirectory) !== ".git") return undefined;
    const main = dirname(commonDirectory);
    const mainRoot = join(main, relative(gitRoot, root));
    const theirs = join(mainRoot, ".fable");
    if (theirs === fableDirectory || !isFolder(theirs)) return undefined;
    return new FableFolder({ cwd, root: mainRoot, gitRoot: main, fableDirectory: theirs }, this.problems);
  }

  /** With plain line ends and without terminal escapes. Undefined if missing, blank or refused. */
  read(name: string): string | undefined {
    const text = this.#noting(() => readFableFile(this.project, name)?.text);
    return text?.trim() ? printable(splitLines(text).join("\n")) : undefined;
  }

  /** The files below a subfolder, sorted, as names that `read` takes. Links to folders are not followed. */
  list(subfolder: string): string[] {
    if (!this.project.fableDirectory || !isFolder(fablePath(this.project, subfolder))) return [];
    const entries = this.#noting(() =>
      readdirSync(containedFablePath(this.project, subfolder), { withFileTypes: true }),
    );
    return (entries ?? [])
      .filter(({ name }) => !name.startsWith("."))
      .flatMap((entry) =>
        entry.isDirectory() ? this.list(`${subfolder}/${entry.name}`) : `${subfolder}/${entry.name}`,
      )
      .sort();
  }

  /** The path by which a reader in the working directory finds the file. */
  shown(name: string): string {
    return portableRelative(this.project.cwd, fablePath(this.project, name));
  }

  #noting<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problems.push(errorMessage(error));
      return undefined;
    }
  }
}
