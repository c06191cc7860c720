// How the doctrine reaches a session: by a rule file, by the output style, or else as context.
import { dirname, join, sep } from "node:path";
import { statOf } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { readAsset } from "../../system/self.ts";
import { asShape, listOf, text } from "../../system/shape.ts";
import type { DoctrineFiles } from "../setup.ts";
import { claudeConfigDirectory, openedFolder } from "./locations.ts";
import { outputStyleIn, scopes, valuesOf } from "./settings-layers.ts";

const RULE_FILE = "rules/fable.md";
const STYLE = { key: "outputStyle", name: "fable", file: "output-styles/fable.md" };

// Without the last key the client drops its own instructions on coding.
const STYLE_HEADER = `---
name: ${STYLE.name}
description: Work with discipline, and prove what you claim
keep-coding-instructions: true
---

`;

const NAMESPACE_NOTE = "Skills, agents and workflows take the prefix `fable:`, as in `fable:fable-oracle`.";

/** A rule file or an output style, never both. */
export function doctrineFile(style: boolean): [path: string, content: string] {
  const doctrine = readAsset("templates/doctrine.md");
  return style ? [STYLE.file, STYLE_HEADER + doctrine] : [RULE_FILE, doctrine];
}

export const doctrine: DoctrineFiles = {
  rule: RULE_FILE,
  style: STYLE,

  // The client loads every rule file that it finds, so two installs can each bring one.
  sources(root) {
    const folders = [...new Map(scopes(root).map(({ folder }) => [realPath(folder), folder])).values()];
    const copiesOf = (name: string): string[] => folders.map((folder) => join(folder, name)).filter(statOf);
    const excluded = valuesOf(root, "claudeMdExcludes").flatMap(({ value }) => asShape(listOf(text), value) ?? []);
    const rules = copiesOf(RULE_FILE)
      .map((path) => path.replaceAll(sep, "/"))
      .filter((path) => !excluded.some((pattern) => new Bun.Glob(pattern).match(path)));
    return [...rules, ...(outputStyleIn(root) === STYLE.name ? copiesOf(STYLE.file).slice(0, 1) : [])];
  },
};

function withParents(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...withParents(dirname(folder))];
}

/** Rule files and styles load from every folder above the one that the client opened, and settings only from that. */
export function missingDoctrine(cwd: string, isPlugin: boolean): string | undefined {
  const opened = openedFolder() ?? cwd;
  const folders = [claudeConfigDirectory() ?? [], withParents(opened).map((folder) => join(folder, ".claude"))].flat();
  const holds = (name: string, among = folders): boolean => among.some((folder) => statOf(join(folder, name)));
  const isInstalled = holds(RULE_FILE) || (holds(STYLE.file) && outputStyleIn(opened) === STYLE.name);
  // A project's install shows by its skills. One with only the hooks wants no doctrine.
  if (
    isInstalled ||
    !(
      isPlugin ||
      holds(
        "skills/fable/SKILL.md",
        folders.filter((folder) => folder !== claudeConfigDirectory()),
      )
    )
  )
    return undefined;
  return `\n${readAsset("templates/doctrine.md")}${isPlugin ? NAMESPACE_NOTE : ""}`;
}
