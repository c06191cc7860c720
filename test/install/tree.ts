import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../src/system/digest.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Every file, link and folder below a folder, with its mode and content. */
export function treeOf(folder: string, skipped = [".local"], prefix = "") {
  const tree = {};
  for (const name of readdirSync(folder).filter((entry) => !skipped.includes(entry))) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory())
      Object.assign(tree, { [prefix + name]: "folder" }, treeOf(path, skipped, `${prefix}${name}/`));
    else
      tree[prefix + name] = stats.isSymbolicLink() ? readlinkSync(path) : `${stats.mode} ${digest(readFileSync(path))}`;
  }
  return tree;
}

export const SETTINGS = {
  user: "../.claude/settings.json",
  project: ".claude/settings.json",
  local: ".claude/settings.local.json",
};

export const OTHER_HOOK = { type: "command", command: "other-tool hook" };

export function readJson(sandbox: Sandbox, path: string) {
  return JSON.parse(sandbox.read(path));
}

export function editJson(sandbox: Sandbox, path: string, edit: (value) => void) {
  const value = readJson(sandbox, path);
  edit(value);
  sandbox.write(path, `${JSON.stringify(value, undefined, 2)}\n`);
}

export function hooksIn(sandbox: Sandbox, path: string) {
  return Object.values(readJson(sandbox, path).hooks ?? {}).flatMap((groups) => groups.flatMap(({ hooks }) => hooks));
}

/** Runs fable, and throws unless it exits 0. */
export function succeed(sandbox: Sandbox, line: string, options = {}) {
  const run = sandbox.fable(line.split(" "), options);
  if (run.exitCode !== 0) throw new Error(`fable ${line} exited ${run.exitCode}: ${run.stderr}${run.stdout}`);
  return run;
}
