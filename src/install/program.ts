// Which program a hook entry names, and how to know such an entry again.
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { type HookEntry, isFableName, programOf } from "../clients/settings-hooks.ts";
import type { Scope } from "../clients/setup.ts";
import { statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { selfInvocation } from "../system/self.ts";
import { isNpmGlobal } from "./upgrade/origin.ts";

export const BARE_NAME = "fable";

/** Folders that a package manager replaces on upgrade, each with the links that it keeps up to date. */
const VERSIONED_FOLDERS: readonly (readonly [RegExp, ...string[]])[] = [
  [/^(.*)\/Cellar\/([^/]+)\/[^/]+\/(?:(.*)\/)?([^/]+)$/, "$1/bin/$4", "$1/opt/$2/$3/$4"],
  [/^(.*\/WinGet)\/Packages\/.*\/([^/]+)$/i, "$1/Links/$2"],
  [/^(.*\/scoop\/apps\/[^/]+)\/\d[^/]*\/(.*)$/i, "$1/current/$2"],
  [/^(.*\/(?:mise|\.asdf)\/installs\/[^/]+)\/\d[^/]*\/(.*)$/, "$1/latest/$2"],
  [/^(.*\/node_modules)\/\.(?:bun|pnpm)\/[^/]+\/node_modules\/(.*)$/, "$1/$2"],
  [/^\/nix\/store\//],
];

/** Undefined for a path that is not versioned. */
function managersLinks(path: string): string[] | undefined {
  const slashed = path.replaceAll("\\", "/");
  const [pattern, ...links] = VERSIONED_FOLDERS.find(([folder]) => folder.test(slashed)) ?? [];
  return pattern && links.map((link) => resolve(slashed.replace(pattern, link)));
}

export function isVersionedPath(path: string): boolean {
  return managersLinks(path) !== undefined;
}

function everyOnPath(name: string): string[] {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, file));
}

/** A way to this file that an upgrade leaves working, if there is one. */
function stablePath(file: string, otherWays: readonly string[] = []): string | undefined {
  const real = realPath(file);
  return [...otherWays, ...(managersLinks(file) ?? []), file].find(
    (way) => !isVersionedPath(way) && statOf(way) !== undefined && realPath(way) === real,
  );
}

/** Bun, its flags and our source, each of which can lie in a versioned folder. */
function stableSourceProgram(bun: string, words: readonly string[]): string[] {
  const stableWord = (word: string): string =>
    word.replace(/^(--config=|(?!-))(.+)$/, (_, flag: string, path: string) => flag + (stablePath(path) ?? path));
  return [stablePath(bun, everyOnPath("bun")) ?? "bun", ...words.map(stableWord)];
}

/** The words before `hook`. A project's file serves every machine, so it can hold only the bare name. `kept` stays while it leads here. */
export function programFor(scope: Scope, kept: readonly string[] = []): string[] {
  const [executable = BARE_NAME, ...words] = selfInvocation();
  if (scope === "project") return [BARE_NAME];
  if (words.length > 0) return stableSourceProgram(executable, words);
  // npm's name on PATH can be a Node script, and the binary's own path outlasts an upgrade.
  if (isNpmGlobal(executable)) return [executable];
  return [
    stablePath(executable, [...kept.filter(isAbsolute), ...everyOnPath(BARE_NAME), resolve(process.argv0)]) ??
      BARE_NAME,
  ];
}

/** `recorded` is the manifest's program, by which a binary of another name is known. */
export function isOurEntry(entry: HookEntry, recorded: readonly string[] = []): boolean {
  const program = programOf(entry);
  if (!program) return false;
  if (Bun.deepEquals(program, recorded)) return true;
  const fromSource = /^--no-env-file --config=(.+)no-preloads\.toml \1main\.ts$/.test(program.slice(1).join(" "));
  return fromSource || (program.length === 1 && isFableName(program[0]));
}
