import { readdirSync } from "node:fs";
import { containedFablePath, fablePath, readFableFile } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import { splitLines } from "../system/encoding.ts";
import { errorMessage } from "../system/errors.ts";
import { isFolder } from "../system/files.ts";
import { portableRelative } from "../system/paths.ts";
import { printable } from "../system/wording.ts";

/** Reads `.fable/` for display. One file that is refused does not hide the others: it is noted in `problems`. */
export class FableFolder {
  readonly problems: string[] = [];

  constructor(readonly project: Project) {}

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
