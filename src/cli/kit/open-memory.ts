import { FableFolder } from "../../memory/fable-folder.ts";
import { Privacy } from "../../memory/privacy.ts";
import type { Config } from "../../project/config/config.ts";
import { findProject } from "../../project/project.ts";
import { talk } from "./output.ts";

/** Runs a reader of `.fable/`, and then says which files had to be passed over. */
export function readMemory<T>(read: (folder: FableFolder) => T): T {
  const folder = new FableFolder(findProject(process.cwd()));
  try {
    return read(folder);
  } finally {
    for (const problem of new Set(folder.problems)) talk.warn(problem);
  }
}

export function openPrivacy(config: Config): Privacy {
  const privacy = new Privacy(config);
  if (privacy.problem) talk.warn(privacy.problem);
  return privacy;
}
