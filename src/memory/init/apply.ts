import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { PROJECT_FILES } from "../../clients/index.ts";
import { readSettingsFile, requireType, type SettingsFile, withRootObject } from "../../clients/settings-file.ts";
import { layoutOf, withLayoutIfNew } from "../../project/layout.ts";
import type { Project } from "../../project/project.ts";
import { writeAtomically, writeTextFile } from "../../system/atomic-write.ts";
import { utf8File } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { git, gitOutput } from "../../system/git.ts";
import { appendValue, nodeAt } from "../../system/json-splice.ts";
import { createFilledFolder } from "../../system/new-folder.ts";
import { foldersAbove, homeDirectory, isWithin, realPath } from "../../system/paths.ts";
import { removeAbandonedTemporaries } from "../../system/temporaries.ts";
import type { Scaffold } from "./scaffold.ts";

export const SETTINGS_FILE = PROJECT_FILES.personalSettings;
const FABLE_FOLDER = ".fable/";
const ALLOW = ["permissions", "allow"];

export interface InitPlan {
  readonly root: string;
  readonly startsRepository: boolean;
  readonly create: Scaffold;
  readonly kept: readonly string[];
  readonly settings: SettingsFile;
  /** Permission rules that the settings lack. */
  readonly allow: readonly string[];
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
export function planInit(project: Project, scaffold: Scaffold, rules: readonly string[]): InitPlan {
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
  const settings = readSettingsFile(join(root, SETTINGS_FILE));
  requireType(settings, ["permissions"], "object");
  requireType(settings, ALLOW, "array");
  const present = nodeAt(settings.content?.text ?? "", ALLOW)?.children ?? [];
  const allow = [...new Set(rules)].filter((rule) => !present.some(({ value }) => value === rule));
  return { root, startsRepository, create, kept, settings, allow };
}

/** The client heeds the file only while git does not track it. A .gitignore of the user's is never changed. */
function keepOutOfGit(root: string): void {
  if (gitOutput(["check-ignore", SETTINGS_FILE], { cwd: root })) return;
  const list = gitOutput(["rev-parse", "--git-path", "info/exclude"], { cwd: root });
  if (!list) return;
  const file = readTextFile(resolve(root, list)) ?? utf8File("");
  const line = `**/${SETTINGS_FILE}\n`;
  if (!file.text.includes(line)) writeTextFile(resolve(root, list), { ...file, text: line + file.text });
}

export function applyInit({ root, startsRepository, create, settings, allow }: InitPlan): void {
  const layout = layoutOf(root);
  for (const path of [SETTINGS_FILE, ...Object.keys(create)]) removeAbandonedTemporaries(join(root, path));
  if (allow.length > 0) {
    const { path, content } = settings;
    const text = appendValue(withRootObject(content?.text), ALLOW, ...allow);
    writeTextFile(path, { ...(content ?? utf8File("")), text: withLayoutIfNew(text, content?.text, layout) });
  }
  const started = startsRepository ? git(["init", "--quiet"], { cwd: root }) : undefined;
  if (started && started.status !== "ok") throw new Failure(`git init failed: ${started.stderr}`);
  const files = Object.entries(create).map(([path, text]) => [path, text.replace(/\r?\n/g, layout.lineEnd)] as const);
  const inFable = files.filter(([path]) => path.startsWith(FABLE_FOLDER));
  const isNew = createFilledFolder(join(root, ".fable"), (draft) => {
    for (const [path, content] of inFable) writeAtomically(join(draft, path.slice(FABLE_FOLDER.length)), content);
  });
  for (const [path, content] of files) {
    if (!(isNew && path.startsWith(FABLE_FOLDER))) writeAtomically(join(root, path), content);
  }
  if (allow.length > 0) keepOutOfGit(root);
}
