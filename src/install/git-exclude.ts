// Local scope is for one person, so its files are kept out of commits through the clone's own ignore list.
import { basename, dirname, resolve } from "node:path";
import { readTextFile } from "../system/files.ts";
import { gitOutput } from "../system/git.ts";
import { type Change, textChanges } from "./changes.ts";
import type { Manifest } from "./manifest.ts";
import type { Site } from "./site.ts";

const LAST_LINE = "# end of fable's local install\n";
const NEW_FILE_NOTE = "# fable made this file\n";

/** For a client's folder in a project: the list, and the project's path within its repository. */
export function findIgnoreList(folder: string): { path: string; prefix: string } | undefined {
  const cwd = dirname(folder);
  const [file, prefix = ""] =
    gitOutput(["rev-parse", "--git-path", "info/exclude", "--show-prefix"], { cwd })?.split("\n") ?? [];
  return file ? { path: resolve(cwd, file), prefix } : undefined;
}

/** Brings our block in `.git/info/exclude` in line with the two installs that a local site's folder will hold. */
export function excludeChanges(
  { folder, settingsPath, manifestPath }: Site,
  local: Manifest | undefined,
  project: Manifest | undefined,
): Change[] {
  const list = findIgnoreList(folder);
  if (!list) return [];
  const { path, prefix } = list;
  const content = readTextFile(path);
  const text = content?.text ?? "";
  const base = `/${prefix.replace(/[\\*?[]/g, "\\$&")}${basename(folder)}/`;
  const firstLine = `# fable's local install in ${base}\n`;
  const start = text.indexOf(firstLine);
  const end = start < 0 ? -1 : text.indexOf(LAST_LINE, start);
  if (end < 0 && !local) return [];
  const [head, tail] = end < 0 ? ["", text] : [text.slice(0, start), text.slice(end + LAST_LINE.length)];
  const isOurFile = !content || (end >= 0 && text.slice(start, end).includes(NEW_FILE_NOTE));

  const personal = Object.keys(local?.files ?? {}).filter((name) => !project?.files[name]);
  const patterns = [basename(settingsPath), basename(manifestPath), ...personal].map((name) => `${base}${name}\n`);
  const block = local ? [firstLine, isOurFile ? NEW_FILE_NOTE : "", ...patterns, LAST_LINE].join("") : "";
  const whole = head + block + tail;
  return textChanges({ path, content }, whole === "" && isOurFile ? undefined : whole).map((planned) => ({
    ...planned,
    backUp: false,
  }));
}
