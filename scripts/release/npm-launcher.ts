// The `fable` command of the npm package. It runs under Node, and only hands over to the platform's binary.
import { spawn, spawnSync } from "node:child_process";
import { lstatSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, homedir } from "node:os";
import { delimiter, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { name, version } from "../../package.json";
import { BINARY_NAME, hostTargetName, isNpmGlobal } from "../../src/install/upgrade/origin.ts";
import { replaceProgram } from "../../src/install/upgrade/replace-program.ts";
import { errorMessage, Failure } from "../../src/system/errors.ts";

const LAUNCHER = fileURLToPath(import.meta.url);

function packagedBinary(): string {
  const platformPackage = `${name}-${hostTargetName()}`;
  try {
    return createRequire(LAUNCHER).resolve(`${platformPackage}/${BINARY_NAME}`);
  } catch {
    throw new Failure(
      `${platformPackage} is not installed. Install ${name} again without --omit=optional. There are binaries for Linux, macOS and Windows on x64 and arm64.`,
    );
  }
}

/** Project scope and the plugin call `fable` by name. With a link in this file's place, they never start Node. */
function giveWayTo(binary: string): void {
  const link = `${LAUNCHER}.${process.pid}`;
  try {
    symlinkSync(relative(dirname(LAUNCHER), binary), link);
    renameSync(link, LAUNCHER);
  } catch {
    // The folder is root's. The launcher goes on working, only slower.
    rmSync(link, { force: true });
  }
}

function isReplaceable(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return !stats || (stats.isFile() && /Claude Code/.test(`${spawnSync(path, ["--help"]).stdout}`));
}

/** npx's cache and a project's node_modules come and go, so hooks get a copy where the install scripts put theirs. */
function lastingCopy(binary: string): string {
  const copy = resolve(process.env.FABLE_INSTALL_DIR || join(homedir(), ".local", "bin"), BINARY_NAME);
  if (!isReplaceable(copy)) {
    throw new Failure(`${copy} is a link or another program. Set FABLE_INSTALL_DIR to another folder.`);
  }
  replaceProgram(copy, readFileSync(binary), version);
  console.error(`Placed ${copy}`);
  return copy;
}

/** Without the folders that npx and `npm run` add, so that fable sees the PATH which hooks will have. */
function usersPath(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.filter((folder) => !/node_modules[\\/]\.bin$/.test(folder)).join(delimiter);
}

function chooseProgram([command, ...flags]: readonly string[]): string {
  const binary = packagedBinary();
  if (isNpmGlobal(binary)) {
    // On Windows npm's fable.cmd names Node itself.
    if (process.platform !== "win32") giveWayTo(binary);
    return binary;
  }
  if (command !== "install" || flags.some((flag) => /^(--dry-run|--uninstall|--help|-h)$/.test(flag))) return binary;
  process.env.PATH = usersPath();
  return lastingCopy(binary);
}

function fail(error: unknown): void {
  console.error(`error: ${errorMessage(error)}`);
  process.exitCode = 1;
}

try {
  const args = process.argv.slice(2);
  const child = spawn(chooseProgram(args), args, { stdio: "inherit" });
  // A terminal sends Ctrl-C to both processes, and fable decides when to end.
  process.on("SIGINT", () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", fail);
  child.on("exit", (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  });
} catch (error) {
  fail(error);
}
