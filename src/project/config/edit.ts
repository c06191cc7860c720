import { writeTextFile } from "../../system/atomic-write.ts";
import { lineEndOf, utf8File } from "../../system/encoding.ts";
import { Failure } from "../../system/errors.ts";
import { readTextFile } from "../../system/files.ts";
import { firstJsonFault } from "../../system/json-faults.ts";
import { nodeAt, removeValue, replaceSource, setValue, sourceAt } from "../../system/json-splice.ts";
import { withLock } from "../../system/lock.ts";
import { editFableFile } from "../fable-edits.ts";
import { fablePath } from "../fable-files.ts";
import type { Project } from "../project.ts";
import { PROJECT_CONFIG, userConfigPath } from "./paths.ts";

export const CONFIG_SCOPES = ["user", "project"] as const;
export type ConfigScope = (typeof CONFIG_SCOPES)[number];

export function configPath(project: Project, scope: ConfigScope): string {
  const path = scope === "user" ? userConfigPath() : fablePath(project, PROJECT_CONFIG);
  if (!path) throw new Failure("There is no folder for your config. Set HOME.");
  return path;
}

function withValue(file: string, before: string, key: readonly string[], value: unknown): string {
  const fault = firstJsonFault(before);
  if (fault) throw new Failure(`${file} is unchanged, because it cannot be read: ${fault}`);
  let text = before;
  if (value === undefined) {
    // Of two equal keys, removing the last would bring the first to life.
    while (nodeAt(text, key)) text = removeValue(text, key);
    const section = key.slice(0, -1);
    const isEmptied = text !== before && section.length > 0 && /^\{\s*\}$/.test(sourceAt(text, section) ?? "");
    return isEmptied ? removeValue(text, section) : text;
  }
  if (!nodeAt(text, [])) text += `${/[^\r\n]$/.test(text) ? lineEndOf(text) : ""}{}${lineEndOf(text)}`;
  for (const above of key.map((_, depth) => key.slice(0, depth))) {
    const type = nodeAt(text, above)?.type ?? "object";
    if (type === "null") text = replaceSource(text, above, "{}");
    else if (type !== "object")
      throw new Failure(`${file} is unchanged, because ${above.join(".") || "what it holds"} is not an object.`);
  }
  return setValue(text, key, value);
}

/** Sets one key, or with undefined removes it, and leaves the rest byte for byte. False if there was nothing to do. */
export function editConfig(project: Project, scope: ConfigScope, key: readonly string[], value: unknown): boolean {
  const path = configPath(project, scope);
  let changed = false;
  const change = (before = ""): string | undefined => {
    const after = withValue(path, before, key, value);
    changed = after !== before;
    return changed ? after : undefined;
  };
  if (scope === "project") editFableFile(project, PROJECT_CONFIG, change);
  else {
    withLock(`${path}.lock`, () => {
      const file = readTextFile(path) ?? utf8File("");
      const text = change(file.text);
      if (text !== undefined) writeTextFile(path, { ...file, text });
    });
  }
  return changed;
}
