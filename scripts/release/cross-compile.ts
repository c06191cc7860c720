import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../src/system/errors.ts";
import { type BuildOptions, CHECKOUT, compile } from "../compile.ts";
import { binaryName, hostTarget, type Target } from "./targets.ts";

export function runtimePlace({ name, os }: Target): { npmPackage: string; folder: string; runtime: string } {
  const npmPackage = `@oven/bun-${name.replace("arm64", "aarch64")}`;
  const folder = join(CHECKOUT, ".tools", "runtimes", Bun.version, name);
  const runtime = join(folder, "node_modules", npmPackage, "bin", os === "windows" ? "bun.exe" : "bun");
  return { npmPackage, folder, runtime };
}

/** Fetches Bun for a target from npm, once. Bytecode loads only in the Bun version that wrote it, so it is this one. */
export function runtimeFor(target: Target): string {
  const { os, cpu } = target;
  const { npmPackage, folder, runtime } = runtimePlace(target);
  if (existsSync(runtime)) return runtime;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  const platform = [`--os=${os.replace("windows", "win32")}`, `--cpu=${cpu}`];
  const fetch = Bun.spawnSync([process.execPath, "add", ...platform, `${npmPackage}@${Bun.version}`], { cwd: folder });
  if (!existsSync(runtime)) throw new Failure(`Could not fetch ${npmPackage}@${Bun.version}.\n${fetch.stderr}`);
  return runtime;
}

/** Builds the binary of a target in `folder`, and returns its path. Only this machine's own is native code. */
export async function buildFor(target: Target, folder: string, options: BuildOptions = {}): Promise<string> {
  const binary = join(folder, binaryName(target));
  const bunTarget = `bun-${target.name}` as Bun.Build.CompileTarget;
  if (target === hostTarget()) await compile(binary, options);
  else await compile(binary, { ...options, cross: { target: bunTarget, executablePath: runtimeFor(target) } });
  return binary;
}
