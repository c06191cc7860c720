import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { buildFor, runtimePlace } from "../../scripts/release/cross-compile.ts";
import { signatureFault } from "../../scripts/release/mach-signature.ts";
import { hostTarget, TARGETS } from "../../scripts/release/targets.ts";
import { Sandbox } from "../support/sandbox.ts";

// scripts/test.sh fetches Bun for macOS, which these need.
for (const target of TARGETS.filter(({ os }) => os === "darwin")) {
  const canBuild = target === hostTarget() || existsSync(runtimePlace(target).runtime);

  test.skipIf(!canBuild)(`the signature of ${target.name} has the hash of every page`, async () => {
    // A small program is signed the same way, and `bun run release` checks the real one.
    const sandbox = new Sandbox({ git: false });
    const options = { bytecode: true, main: sandbox.path("src/app.ts") };
    const binary = readFileSync(await buildFor(target, sandbox.project, options));
    expect(signatureFault(binary)).toBeUndefined();
    expect(signatureFault(binary.subarray(0, -1))).toBe("no signature ends the file");
    binary[100_000] ^= 1;
    expect(signatureFault(binary)).toMatch(/the hash of page \d+ is wrong/);
  });
}
