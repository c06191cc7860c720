// One package a platform, and one that depends on them all: npm takes the one that fits, with no install script.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { description, license, name, version } from "../../package.json";
import { CHECKOUT } from "../compile.ts";
import { type Entry, textEntry } from "./archives.ts";
import { homepage } from "./download.ts";
import type { Target } from "./targets.ts";

export interface NpmPackage {
  readonly tarball: string;
  readonly entries: readonly Entry[];
}

const LAUNCHER_PATH = "bin/fable.mjs";
const bundle = await Bun.build({ entrypoints: [join(import.meta.dir, "npm-launcher.ts")], target: "node" });
const LAUNCHER = `#!/usr/bin/env node\n${await bundle.outputs[0]?.text()}`;

function npmPackage(packageName: string, fields: object, files: readonly Entry[], address: string): NpmPackage {
  // npm refuses a provenance statement unless the package names the repository that built it.
  const repository = { type: "git", url: `git+${homepage(address)}.git` };
  const manifest = { name: packageName, version, description, license, repository, ...fields };
  const entries = [textEntry("package.json", `${JSON.stringify(manifest, undefined, 2)}\n`), ...files];
  return {
    tarball: `${packageName}-${version}.tgz`,
    entries: entries.map((entry) => ({ ...entry, name: `package/${entry.name}` })),
  };
}

export function platformPackage(target: Target, files: readonly Entry[], address: string): NpmPackage {
  const fields = {
    description: `The ${target.name} binary of ${name}`,
    os: [target.os.replace("windows", "win32")],
    cpu: [target.cpu],
    libc: target.os === "linux" ? [target.musl ? "musl" : "glibc"] : undefined,
    // Yarn would otherwise leave it in a zip file.
    preferUnplugged: true,
  };
  return npmPackage(`${name}-${target.name}`, fields, files, address);
}

export function mainPackage(targets: readonly Target[], address: string): NpmPackage {
  const fields = {
    keywords: ["claude-code", "cli", "hooks"],
    bin: { fable: LAUNCHER_PATH },
    engines: { node: ">=20" },
    optionalDependencies: Object.fromEntries(targets.map((target) => [`${name}-${target.name}`, version])),
  };
  const texts = ["README.md", "LICENSE"].map((file) => textEntry(file, readFileSync(join(CHECKOUT, file), "utf8")));
  return npmPackage(name, fields, [textEntry(LAUNCHER_PATH, LAUNCHER, 0o755), ...texts], address);
}
