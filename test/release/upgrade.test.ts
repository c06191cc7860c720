import { describe, expect, test } from "bun:test";
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hostTarget } from "../../scripts/release/targets.ts";
import { managersCommand } from "../../src/install/upgrade/origin.ts";
import { VERSION } from "../../src/system/self.ts";
import { FABLE } from "../support/sandbox.ts";
import { BAD_DOWNLOADS, NO_POSIX, ServedRelease } from "./served.ts";

const ARCHIVE = `fable-${hostTarget().name}.tar.gz`;

const upgrade = ({ sandbox, installed, url }: ServedRelease, flags = [], env = {}) =>
  sandbox.start([installed, "upgrade", ...flags], { env: { FABLE_RELEASE_URL: url, ...env } }).done;

describe.skipIf(NO_POSIX)("fable upgrade", () => {
  test("replaces the binary while it runs, and refreshes its own installs only", async () => {
    using release = new ServedRelease();
    const { sandbox, installed } = release;
    release.announce("99.0.0");
    sandbox.run([release.placeBinary(), "install"]);
    sandbox.fable(["install", "--scope", "local"]);
    const skills = [sandbox.configDir, ".claude"].map((folder) => join(folder, "skills", "fable", "SKILL.md"));
    for (const skill of skills) rmSync(sandbox.path(skill));
    const running = Bun.spawn([installed, "hook"], { env: sandbox.env, stdin: "pipe" });
    const run = await upgrade(release, ["--json"], { STAND_IN_VERSION: "99.0.0", STAND_IN_FOR: FABLE });
    running.stdin.end();
    expect(run.json()).toMatchObject({
      current: VERSION,
      latest: "99.0.0",
      upgraded: true,
      refreshed: [sandbox.configDir],
    });
    expect([await running.exited, readdirSync(release.bin)]).toEqual([0, ["fable"]]);
    expect(sandbox.read(installed)).toContain(hostTarget().name);
    expect(skills.map((skill) => sandbox.exists(skill))).toEqual([true, false]);
  });

  test("changes nothing unless a newer release arrives whole and starts", async () => {
    using release = new ServedRelease();
    const { ino } = statSync(release.placeBinary());
    const expectUnchanged = async (exitCode: number, said: RegExp, flags = [], env = {}) => {
      const run = await upgrade(release, flags, { STAND_IN_VERSION: "99.0.0", ...env });
      expect([run.exitCode, run.stdout + run.stderr]).toEqual([exitCode, expect.stringMatching(said)]);
      expect([statSync(release.installed).ino, readdirSync(release.bin)]).toEqual([ino, ["fable"]]);
    };
    for (const version of [VERSION, "0.1.0", `${VERSION}-rc.1`]) {
      release.announce(version);
      await expectUnchanged(0, /up to date/);
    }
    release.announce("<html>Sign in</html>");
    await expectUnchanged(1, /does not hold a version/);
    release.announce("99.0.0");
    await expectUnchanged(0, /99\.0\.0 is out.*`fable upgrade`/, ["--check"]);
    expect(new Set(release.requests)).toEqual(new Set(["/v1/VERSION"]));

    await expectUnchanged(1, /is 0\.1\.0, not 99\.0\.0/, [], { STAND_IN_VERSION: "0.1.0" });
    await expectUnchanged(1, /does not start/, [], { PROBE_STATUS: "127" });
    await expectUnchanged(1, /knows no address/, [], { FABLE_RELEASE_URL: "" });
    for (const [index, [, file, answer, cause]] of BAD_DOWNLOADS.entries()) {
      release.tampered[`${index}/${file.replace("ARCHIVE", ARCHIVE)}`] = answer;
      await expectUnchanged(1, cause, [], { FABLE_RELEASE_URL: `${release.url}/${index}/` });
    }
    release.server.stop(true);
    await expectUnchanged(1, /Could not download/);
  });
});

test.each([
  ["/opt/homebrew/Cellar/fable/0.2.0/bin/fable", "brew upgrade fable"],
  [
    "C:\\Users\\a\\AppData\\Local\\Microsoft\\WinGet\\Packages\\Fable.Harness_x\\fable.exe",
    "winget upgrade Fable.Harness",
  ],
  [
    "C:\\npm\\node_modules\\fable-harness\\node_modules\\fable-harness-windows-x64\\fable.exe",
    "npm install -g fable-harness@latest",
  ],
  ["/opt/node/lib/node_modules/fable-harness-linux-x64/fable", "npm install -g fable-harness@latest"],
  ["/home/a/.bun/install/global/node_modules/fable-harness-linux-x64/fable", "bun add -g fable-harness@latest"],
  ["/home/a/.npm/_npx/1f/node_modules/fable-harness-linux-x64/fable", "npx fable-harness@latest install"],
  ["/home/a/.local/bin/fable", undefined],
])("%s is upgraded with %s", (binary, command) => expect(managersCommand(binary)).toBe(command));
