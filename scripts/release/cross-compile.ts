import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../src/system/errors.ts";
import { CHECKOUT, compile } from "../compile.ts";
import { binaryName, hostTarget, type Target } from "./targets.ts";

/** Fetches Bun for a target from npm, once. Bytecode loads only in the Bun version that wrote it, so it is this one. */
function runtimeFor({ name, os, cpu }: Target): string {
  const npmPackage = `@oven/bun-${name.replace("arm64", "aarch64")}`;
  const folder = join(CHECKOUT, ".tools", "runtimes", Bun.version, name);
  const runtime = join(folder, "node_modules", npmPackage, "bin", os === "windows" ? "bun.exe" : "bun");
  if (existsSync(runtime)) return runtime;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  const platform = [`--os=${os.replace("windows", "win32")}`, `--cpu=${cpu}`];
  const fetch = Bun.spawnSync([process.execPath, "add", ...platform, `${npmPackage}@${Bun.version}`], { cwd: folder });
  if (!existsSync(runtime)) throw new Failure(`Could not fetch ${npmPackage}@${Bun.version}.\n${fetch.stderr}`);
  return runtime;
}

/** Builds the binary of a target in `folder`, and returns its path. */
export async function buildFor(target: Target, folder: string): Promise<string> {
  const binary = join(folder, binaryName(target));
  const bunTarget = `bun-${target.name}` as Bun.Build.CompileTarget;
  if (target === hostTarget()) await compile(binary);
  else await compile(binary, { target: bunTarget, executablePath: runtimeFor(target) });
  return binary;
}
