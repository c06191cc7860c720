import { lstatSync } from "node:fs";
import { join } from "node:path";
import { allowPermissions, readSettingsFile, settingsIn } from "../../clients/settings-file.ts";
import type { Project } from "../../project/project.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { Failure } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { createFilledFolder } from "../../system/new-folder.ts";
import { foldersAbove, homeDirectory, isWithin, realPath } from "../../system/paths.ts";
import { asShape, listOf, object, text } from "../../system/shape.ts";
import { removeAbandonedTemporaries } from "../../system/temporaries.ts";
import type { Scaffold } from "./scaffold.ts";

export const SETTINGS_FILE = ".claude/settings.json";
const FABLE_FOLDER = ".fable/";
const WITH_RULES = object({ permissions: object({ allow: listOf(text) }) });

export interface InitPlan {
  readonly root: string;
  readonly startsRepository: boolean;
  readonly create: Scaffold;
  readonly kept: readonly string[];
  /** Permission rules that the settings lack. */
  readonly allow: readonly string[];
}

/** A `*` in a declared check would become a wildcard, and allow far more than the check. */
function rulesFor(commands: readonly string[]): string[] {
  const plain = commands.filter((command) => !/[*()\\\n]/.test(command));
  return [...new Set(["fable check", ...plain.flatMap((command) => [command, `${command} *`])])].flatMap((command) => [
    `Bash(${command})`,
    ...(process.platform === "win32" ? [`PowerShell(${command})`] : []),
  ]);
}

/** A repository of dotfiles, or the `.fable/` that a run has left in a folder of projects, can make that the root. */
function refuseWideRoot({ root, cwd }: Project, startsRepository: boolean): void {
  const home = homeDirectory();
  const ownProject = cwd === root ? "" : " To make this folder a project of its own, run `git init` in it first.";
  if (home && isWithin(realPath(home), root)) {
    throw new Failure(
      `${root} is your home folder or lies above it. Run \`fable init\` in a project's own folder.${ownProject}`,
    );
  }
  if (startsRepository && cwd !== root) {
    throw new Failure(
      `The project here is all of ${root}. Run \`fable init\` there to make it a repository.${ownProject}`,
    );
  }
}

/** Whatever would stop the work is found here, before anything is written. */
export function planInit(project: Project, scaffold: Scaffold, checks: readonly string[]): InitPlan {
  const { root, gitRoot } = project;
  const startsRepository = gitRoot === undefined && Bun.which("git") !== null;
  refuseWideRoot(project, startsRepository);
  const obstacle = Object.keys(scaffold)
    .flatMap(foldersAbove)
    .find((folder) => statOf(join(root, folder))?.isDirectory() === false);
  if (obstacle) throw new Failure(`${obstacle} is a file where a folder is needed, so nothing was written.`);
  // A dangling link counts as a file that is there.
  const kept = Object.keys(scaffold).filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false }));
  const create = Object.fromEntries(Object.entries(scaffold).filter(([path]) => !kept.includes(path)));
  const outside = [...Object.keys(create), SETTINGS_FILE].find(
    (path) => !isWithin(realPath(join(root, path)), gitRoot ?? root),
  );
  if (outside) throw new Failure(`${outside} leads out of the project through a link, so nothing was written.`);
  const settings = settingsIn(readSettingsFile(join(root, SETTINGS_FILE)).content?.text);
  const present = asShape(WITH_RULES, settings)?.permissions.allow ?? [];
  const allow = rulesFor(checks).filter((rule) => !present.includes(rule));
  return { root, startsRepository, create, kept, allow };
}

export function applyInit({ root, startsRepository, create, allow }: InitPlan): void {
  for (const path of [SETTINGS_FILE, ...Object.keys(create)]) removeAbandonedTemporaries(join(root, path));
  allowPermissions(join(root, SETTINGS_FILE), allow);
  const started = startsRepository ? git(["init", "--quiet"], { cwd: root }) : undefined;
  if (started && started.status !== "ok") throw new Failure(`git init failed: ${started.stderr}`);
  const files = Object.entries(create);
  const inFable = files.filter(([path]) => path.startsWith(FABLE_FOLDER));
  const isNew = createFilledFolder(join(root, ".fable"), (draft) => {
    for (const [path, content] of inFable) writeAtomically(join(draft, path.slice(FABLE_FOLDER.length)), content);
  });
  for (const [path, content] of files) {
    if (!(isNew && path.startsWith(FABLE_FOLDER))) writeAtomically(join(root, path), content);
  }
}
