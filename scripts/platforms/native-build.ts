import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { files } from "../../package.json";
import { Failure } from "../../src/system/errors.ts";
import { ASSET_FOLDERS, CHECKOUT } from "../compile.ts";
import { runtimeFor } from "../release/cross-compile.ts";
import { libraries } from "../release/libraries.ts";
import { binaryName, type Target } from "../release/targets.ts";
import type { Machine } from "./machines.ts";

/**
 * Under Wine, Bun's compiler can read neither a second source file nor a folder of assets. So there all of it is first
 * made one file, which serves the assets itself.
 */
async function mergeIntoEntry(checkout: string): Promise<void> {
  const paths = [...new Bun.Glob(`{${ASSET_FOLDERS}}/**`).scanSync({ cwd: checkout, dot: true })].sort();
  const assets = JSON.stringify(
    Object.fromEntries(paths.map((path) => [path, readFileSync(join(checkout, path), "utf8")])),
  );
  const [self, main] = [join(checkout, "src", "system", "self.ts"), join(checkout, "src", "main.ts")];
  const withoutAssets = readFileSync(self, "utf8").replace(/export (function (read|list)Asset)/g, "$1FromDisk");
  await Bun.write(
    self,
    `${withoutAssets}const assets = ${assets};
    export const readAsset = (path) => assets[path];
    export const listAssets = (folder) => Object.keys(assets).filter((path) => path.startsWith(folder + "/"));`,
  );
  const [merged] = (await Bun.build({ entrypoints: [main], target: "bun" })).outputs;
  await Bun.write(main, `// @ts-nocheck\n${(await merged?.text())?.replace(/^#!.*\n(\/\/ @bun.*)?/, "")}`);
  rmSync(join(checkout, "tsconfig.json"));
  for (const folder of ASSET_FOLDERS) {
    rmSync(join(checkout, folder), { recursive: true });
    mkdirSync(join(checkout, folder));
  }
}

/** Native code, which only the target's own Bun can make: it builds a copy of the checkout under the emulator. */
export async function buildOn(machine: Machine, target: Target, folder: string): Promise<string> {
  const copy = join(machine.home, "checkout");
  const packages = libraries({ withTypes: !machine.windows }).map((name) => `node_modules/${name}`);
  for (const path of [...files, "scripts", "package.json", "tsconfig.json", ...packages]) {
    cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true });
  }
  if (machine.windows) await mergeIntoEntry(copy);
  const runtime = runtimeFor(target);
  const bun = join(copy, basename(runtime));
  cpSync(runtime, bun);
  const build = Bun.spawnSync(machine.spawn([machine.native(bun), "scripts/build.ts"], copy, {}));
  if (!build.success) throw new Failure(`The build ${machine.description} failed:\n${build.stdout}${build.stderr}`);
  const binary = join(folder, binaryName(target));
  cpSync(join(copy, "dist", binaryName(target)), binary);
  return binary;
}
