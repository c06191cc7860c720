import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageManager } from "../package.json";
import { defineCommand } from "../src/cli/kit/command.ts";
import { print, talk } from "../src/cli/kit/output.ts";
import { Failure } from "../src/system/errors.ts";
import { CHECKOUT } from "./compile.ts";
import { assembleRelease, type Built } from "./release/assemble.ts";
import { buildFor } from "./release/cross-compile.ts";
import { NO_ADDRESS, readBaseUrl } from "./release/download.ts";
import { TARGETS, targetNamed } from "./release/targets.ts";
import { runScript } from "./run-script.ts";

const DIST = join(CHECKOUT, "dist");
const RELEASE = join(DIST, "release");

const release = defineCommand({
  meta: {
    description: "Write a release to dist/release/. Nothing is published.",
    examples: ["bun run release --base-url https://example.com/fable/v1", "bun run release --target linux-x64"],
  },
  args: {
    "base-url": { type: "string", valueHint: "URL", description: "The address that the files will be downloaded from" },
    target: { type: "string", multiple: true, valueHint: "NAME", description: "Build only this target" },
  },
  async run({ args }) {
    const baseUrl = args["base-url"] === undefined ? undefined : readBaseUrl(args["base-url"]);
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
        talk.progress(`Building ${target.name}`);
        builds.push({ target, binary: await buildFor(target, join(work, target.name)) });
      }
      assembleRelease(join(work, "release"), builds, baseUrl);
      rmSync(RELEASE, { recursive: true, force: true });
      renameSync(join(work, "release"), RELEASE);
    } finally {
      rmSync(work, { recursive: true, force: true });
    }
    print(RELEASE);
    if (!baseUrl) {
      talk.warn(`No --base-url: the install scripts need FABLE_RELEASE_URL, and the manifests point at ${NO_ADDRESS}.`);
    }
    return 0;
  },
});

await runScript("release", release);
