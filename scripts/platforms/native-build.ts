import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { files } from "../../package.json";
import { Failure } from "../../src/system/errors.ts";
import { CHECKOUT } from "../compile.ts";
import { runtimeFor } from "../release/cross-compile.ts";
import { libraries } from "../release/libraries.ts";
import { binaryName, type Target } from "../release/targets.ts";
import type { Machine } from "./machines.ts";

/** Native code, which only the target's own Bun can make: it builds a copy of the checkout under the emulator. */
export function buildOn(machine: Machine, target: Target, folder: string): string {
  const copy = join(machine.home, "checkout");
  const packages = libraries({ withTypes: true }).map((name) => `node_modules/${name}`);
  for (const path of [...files, "scripts", "package.json", "tsconfig.json", ...packages]) {
    cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true });
  }
  const runtime = runtimeFor(target);
  const bun = join(copy, basename(runtime));
  cpSync(runtime, bun);
  const build = Bun.spawnSync(machine.spawn([machine.native(bun), "scripts/build.ts"], copy, {}));
  if (!build.success) throw new Failure(`The build ${machine.description} failed:\n${build.stdout}${build.stderr}`);
  const binary = join(folder, binaryName(target));
  cpSync(join(copy, "dist", binaryName(target)), binary);
  return binary;
}
