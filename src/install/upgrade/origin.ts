// What a binary can tell about where it came from. npm's launcher shares this, so it uses nothing of Bun's.
import { existsSync, readFileSync } from "node:fs";

/** npm hoists a dependency everywhere but in a global install. Installed from files, both lie in its `lib`, which is no project. */
export function isNpmGlobal(binary: string): boolean {
  const path = binary.replaceAll("\\", "/");
  const lib = /^(.*\/lib)\/node_modules\/fable-harness-/.exec(path)?.[1];
  const isNested = path.includes("/node_modules/fable-harness/node_modules/fable-harness-");
  return isNested || (lib !== undefined && !existsSync(`${lib}/package.json`));
}

const MANAGERS: readonly (readonly [folder: RegExp, command: string])[] = [
  [/\/\.bun\/install\/global\//, "bun add -g fable-harness@latest"],
  [/\/pnpm\/global\//, "pnpm add -g fable-harness@latest"],
  [/\/node_modules\//, "npx fable-harness@latest install"],
  [/\/Cellar\//, "brew upgrade fable"],
  [/\/WinGet\/Packages\//i, "winget upgrade Fable.Harness"],
];

/** The command that upgrades a binary which a package manager owns. */
export function managersCommand(binary: string): string | undefined {
  if (isNpmGlobal(binary)) return "npm install -g fable-harness@latest";
  return MANAGERS.find(([folder]) => folder.test(binary.replaceAll("\\", "/")))?.[1];
}

/** This machine, as archives and npm packages name it. */
export function hostTargetName(): string {
  const musl = process.platform === "linux" && readFileSync("/proc/self/maps", "utf8").includes("ld-musl");
  return `${process.platform.replace("win32", "windows")}-${process.arch}${musl ? "-musl" : ""}`;
}

export const BINARY_NAME = process.platform === "win32" ? "fable.exe" : "fable";
