import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { containedFablePath, fablePath } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { errorCode } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { createFilledFolder } from "../system/new-folder.ts";

const RECORD_VERSION = 1;

/** Also the way for a run to create `.fable/`, which must never be empty: that would turn on rounds. */
export function makeRunsFolder(project: Project): void {
  const runs = containedFablePath(project, "runs");
  createFilledFolder(dirname(runs), (draft) => mkdirSync(join(draft, "runs")));
  mkdirSync(runs, { recursive: true });
}

/** A folder under `.fable/runs/` for what one run leaves behind. */
export class RunRecord {
  private constructor(
    private readonly project: Project,
    private readonly top: string,
    private readonly name: string,
  ) {}

  /** Named by the time in UTC, so that the folders sort by age. */
  static create(project: Project): RunRecord {
    const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
    makeRunsFolder(project);
    for (let twin = 1; ; twin++) {
      const name = `runs/${stamp}${twin > 1 ? `-${twin}` : ""}`;
      try {
        mkdirSync(fablePath(project, name));
        return new RunRecord(project, name, name);
      } catch (error) {
        if (errorCode(error) !== "EEXIST") throw error;
      }
    }
  }

  get path(): string {
    return fablePath(this.project, this.name);
  }

  folder(name: string): RunRecord {
    return new RunRecord(this.project, this.top, `${this.name}/${name}`);
  }

  /** Returns the file's path. */
  write(file: string, content: string | Uint8Array): string {
    // The folder ignores itself, so that records never show up in a diff, a commit or the measure of progress.
    const ignore = containedFablePath(this.project, `${this.top}/.gitignore`);
    if (!statOf(ignore)) writeAtomically(ignore, "*\n");
    const path = containedFablePath(this.project, `${this.name}/${file}`);
    writeAtomically(path, content);
    return path;
  }

  writeJson(file: string, value: object): void {
    this.write(file, `${JSON.stringify({ version: RECORD_VERSION, ...value }, undefined, 2)}\n`);
  }
}
