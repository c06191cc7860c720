import { dirname, join, resolve } from "node:path";
import { isFolder, readTail, statOf } from "../system/files.ts";
import type { RunCode } from "./programs.ts";

const MOST_FILES = 60;
const MOST_BYTES = 64 * 1024;
const ENDINGS = ["", ".py", ".ts", ".js", ".tsx", ".mjs", ".cjs", ".rb", ".php", ".lua", ".pm"];
const FOLDER_ENTRIES = ["__init__.py", "__main__.py", "index.ts", "index.js"];
const QUOTED_IMPORT =
  /\b(?:from|import|require(?:_relative|_once)?|include(?:_once)?|load)[ (]+["']([^"'\n]{1,200})["']/g;
const SOURCED = /^[ \t]*(?:source|\.) +["']?(?:\S{0,80}[)}]"?\/)?([\w./-]+)/gm;
const PYTHON_IMPORT = /(?:^|;)[ \t\uFEFF]*(?:from ([\w.]+) import \(?|import )([\w., ]+)/gm;
/** Data that it opens, or a script that it starts. */
const NAMED_FILE = /["'/ ]([\w./-]{1,200}\.(?:json|ya?ml|toml|ini|cfg|conf|sql|html|csv|py|[cm]?[jt]s|rb|php|go))["']/g;

function modulePath(name: string): string {
  return name.replace(/^(\.*)(.*)$/, (_, dots: string, rest: string) => {
    return `${"../".repeat(Math.max(0, dots.length - 1))}${rest.replaceAll(".", "/")}`;
  });
}

function captures(source: string, pattern: RegExp): string[] {
  return [...source.matchAll(pattern)].map(([, name = ""]) => name);
}

function importedNames(source: string): string[] {
  const python = [...source.matchAll(PYTHON_IMPORT)].flatMap(([, from, names = ""]) => {
    const modules = names.split(",").map((name) => modulePath(name.trim().split(" ")[0] ?? ""));
    return from === undefined ? modules : [modulePath(from), ...modules.map((name) => join(modulePath(from), name))];
  });
  return [...captures(source, QUOTED_IMPORT), ...captures(source, SOURCED), ...python].filter(Boolean);
}

function filesNamed(name: string, folders: readonly string[]): string[] {
  return folders.flatMap((folder) => {
    const path = resolve(folder, name);
    const bare = path.replace(/\.[cm]?js$/, "");
    const inside = isFolder(path) ? FOLDER_ENTRIES.map((entry) => join(path, entry)) : [];
    return [...new Set([path, ...ENDINGS.map((ending) => bare + ending), ...inside])].filter((file) =>
      statOf(file)?.isFile(),
    );
  });
}

/** The local files that running a program puts to work: itself, and what it imports as far as a plain search can tell. */
export function filesReached(program: RunCode, cwd: string): string[] {
  if ("suite" in program) return [];
  const roots = [cwd, join(cwd, "src"), join(cwd, "lib")];
  const names =
    "file" in program
      ? [program.file]
      : "module" in program
        ? [modulePath(program.module)]
        : importedNames(program.inline);
  const reached = new Set(names.slice(0, MOST_FILES).flatMap((name) => filesNamed(name, roots)));
  for (const file of reached) {
    if (reached.size >= MOST_FILES) break;
    const source = readTail(file, MOST_BYTES) ?? "";
    const folders = [...new Set([dirname(file), ...roots])];
    for (const name of [...new Set([...importedNames(source), ...captures(source, NAMED_FILE)])].slice(0, MOST_FILES)) {
      for (const found of filesNamed(name, folders)) reached.add(found);
    }
  }
  return [...reached].slice(0, MOST_FILES);
}
