import { type Config, loadConfig } from "../../project/config/config.ts";
import { findProject, type Project } from "../../project/project.ts";
import { talk } from "./output.ts";

/** The project around a folder and its config, with anything wrong in the config said once. */
export async function openProject(folder = process.cwd()): Promise<{ project: Project; config: Config }> {
  const project = findProject(folder);
  const config = await loadConfig(project);
  for (const problem of config.problems) talk.warn(problem);
  return { project, config };
}
