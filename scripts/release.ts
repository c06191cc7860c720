import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageManager } from "../package.json";
import { defineCommand } from "../src/cli/kit/command.ts";
import { print, talk } from "../src/cli/kit/output.ts";
import { Failure } from "../src/system/errors.ts";
import { CHECKOUT } from "./compile.ts";
import { assembleRelease, type Built } from "./release/assemble.ts";
import { buildFor } from "./release/cross-compile.ts";
import { latestUrlOf, NO_ADDRESS, readBaseUrl } from "./release/download.ts";
import { signatureFault } from "./release/mach-signature.ts";
import { binaryName, TARGETS, type Target, targetNamed } from "./release/targets.ts";
import { runScript } from "./run-script.ts";

const DIST = join(CHECKOUT, "dist");
const RELEASE = join(DIST, "release");

function checked(target: Target, binary: string): Built {
  if (!existsSync(binary)) throw new Failure(`${binary} is missing.`);
  const fault = target.os === "darwin" && signatureFault(readFileSync(binary));
  if (fault) throw new Failure(`macOS would refuse the binary for ${target.name}: ${fault}.`);
  return { target, binary };
}

const release = defineCommand({
  meta: {
    description: "Write a release to dist/release/. Nothing is published.",
    examples: ["bun run release --base-url https://example.com/fable/v1", "bun run release --target linux-x64"],
  },
  args: {
    "base-url": { type: "string", valueHint: "URL", description: "The address that the files will be downloaded from" },
    "latest-url": {
      type: "string",
      valueHint: "URL",
      description: "Where `fable upgrade` finds the newest release (default: GitHub's latest, or the base URL)",
    },
    binaries: { type: "string", valueHint: "DIR", description: "Build nothing, and take DIR/TARGET/fable[.exe]" },
    target: { type: "string", multiple: true, valueHint: "NAME", description: "Build only this target" },
  },
  async run({ args }) {
    const baseUrl = args["base-url"] === undefined ? undefined : readBaseUrl(args["base-url"]);
    const latestUrl = args["latest-url"] ? readBaseUrl(args["latest-url"], "--latest-url") : latestUrlOf(baseUrl ?? "");
    const targets = args.target.length > 0 ? new Set(args.target.map(targetNamed)) : TARGETS;
    if (packageManager !== `bun@${Bun.version}`) {
      throw new Failure(`A release contains the Bun that builds it. Use ${packageManager}, not ${Bun.version}.`);
    }
    mkdirSync(DIST, { recursive: true });
    // The last release stays whole until this one is.
    const work = mkdtempSync(join(DIST, ".release-"));
    try {
      const builds: Built[] = [];
      for (const target of targets) {
        const given = args.binaries && join(args.binaries, target.name, binaryName(target));
        if (!given) talk.progress(`Building ${target.name}`);
        builds.push(checked(target, given || (await buildFor(target, join(work, target.name), { latestUrl }))));
      }
      talk.progress("Packing");
      assembleRelease(join(work, "release"), builds, baseUrl);
      rmSync(RELEASE, { recursive: true, force: true });
      renameSync(join(work, "release"), RELEASE);
    } finally {
      rmSync(work, { recursive: true, force: true });
    }
    print(RELEASE);
    if (!baseUrl) {
      talk.warn(
        `No --base-url: installing and upgrading need FABLE_RELEASE_URL, and the manifests point at ${NO_ADDRESS}.`,
      );
    }
    return 0;
  },
});

await runScript("release", release);
