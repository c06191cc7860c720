// npm's launcher shares this and runs under Node, so it uses nothing of Bun's.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorMessage, Failure } from "../../system/errors.ts";

/** Of this module and of install.ps1. On Windows, one that is still running cannot be removed until a later time. */
function removeOldCopies(path: string): void {
  for (const name of readdirSync(dirname(path))) {
    if (!name.startsWith(basename(path)) || !/\.[0-9a-f]{32}\.old$/.test(name)) continue;
    try {
      rmSync(join(dirname(path), name));
    } catch {
      // Still running.
    }
  }
}

/** A rename is atomic, and a running process keeps its file. Windows can rename a running program but not replace it. */
function moveInto(staged: string, path: string, aside: string): void {
  const stepsAside = process.platform === "win32" && existsSync(path);
  if (stepsAside) renameSync(path, aside);
  try {
    renameSync(staged, path);
  } catch (error) {
    if (stepsAside) renameSync(aside, path);
    throw error;
  }
}

/** Puts a binary at `path`, once it has started on this machine and given that version. Otherwise nothing changes. */
export function replaceProgram(path: string, content: Uint8Array, version: string): void {
  const id = crypto.randomUUID().replaceAll("-", "");
  const staged = join(dirname(path), `.${id}.${basename(path)}`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(staged, content, { mode: 0o755, flush: true });
    const run = spawnSync(staged, ["--version"], { encoding: "utf8", timeout: 60_000 });
    if (run.status !== 0) throw new Error(`the new binary does not start here. ${run.error?.message ?? run.stderr}`);
    if (run.stdout.trim() !== version) throw new Error(`the new binary is ${run.stdout.trim()}, not ${version}.`);
    moveInto(staged, path, `${path}.${id}.old`);
  } catch (error) {
    if (existsSync(staged)) rmSync(staged);
    throw new Failure(`${path} is unchanged: ${errorMessage(error).trim()}`, { cause: error });
  }
  removeOldCopies(path);
}
