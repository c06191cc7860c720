// Every way in, with the real binary. They share a file so that it is packed once.
import { describe, expect, test } from "bun:test";
import { copyFileSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { hostTarget } from "../../scripts/release/targets.ts";
import { VERSION } from "../../src/system/self.ts";
import { hooksIn, SETTINGS } from "../install/tree.ts";
import { bash, runClient, textSent } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { startRegistry } from "./registry.ts";
import { NO_POSIX, PWSH, realRelease, ServedRelease } from "./served.ts";

const SCRIPTS = {
  "install.sh": !NO_POSIX && ((url) => ["sh", "-c", `curl -fsSL ${url} | sh -s -- --scope local`]),
  "install.ps1": PWSH && ((url) => [PWSH, "-NoProfile", "-c", `& ([scriptblock]::Create((irm ${url}))) --scope local`]),
};

for (const [script, command] of Object.entries(SCRIPTS)) {
  test.skipIf(!command)(`${script} installs over a binary that is running`, async () => {
    using release = new ServedRelease(realRelease());
    const { sandbox } = release;
    const { OS, PROCESSOR_ARCHITECTURE, PATHEXT } = process.env;
    // On Windows the user's PATH is in the registry, which no sandbox covers.
    const env = { OS, PROCESSOR_ARCHITECTURE, PATHEXT, FABLE_INSTALL_DIR: release.bin, FABLE_NO_MODIFY_PATH: "1" };
    const installed = release.placeBinary();
    const running = Bun.spawn([installed, "hook"], { env: sandbox.env, stdin: "pipe" });
    const run = await sandbox.start(command(`${release.url}/${script}`), { env }).done;
    running.stdin.end();
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Installed fable") });
    expect(await running.exited).toBe(0);
    expect(hooksIn(sandbox, SETTINGS.local)[0]).toMatchObject({ command: installed, args: ["hook"] });
    expect(readdirSync(release.bin).filter((name) => !name.endsWith(".old"))).toEqual([basename(FABLE)]);
    expect(readdirSync(sandbox.tmp).filter((name) => name.startsWith("fable"))).toEqual([]);
  });
}

/** A user with Node and neither Bun nor fable, whose registry holds the release's packages. */
function npmUser(release: string) {
  const sandbox = new Sandbox();
  const registry = startRegistry(sandbox, async (name) => {
    const tarball = readFileSync(join(release, "npm", `${name}-${VERSION}.tgz`));
    const files = await new Bun.Archive(tarball).files("package/package.json");
    return { manifest: await files.get("package/package.json").json(), tarball: () => tarball };
  });
  const prefix = join(sandbox.home, "Zoë's npm");
  Object.assign(sandbox.env, {
    PATH: [join(prefix, "bin"), dirname(Bun.which("npm")), dirname(Bun.which("git")), "/bin"].join(delimiter),
    npm_config_prefix: prefix,
    npm_config_ignore_scripts: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  const run = (line: string) => sandbox.start(line.split(" ")).done;
  return { sandbox, prefix, run, [Symbol.dispose]: () => void registry.stop(true) };
}

describe.skipIf(NO_POSIX || !Bun.which("npm"))("npm", () => {
  test("a global install guards the real client with the native binary, and leaves upgrades to npm", async () => {
    using user = npmUser(realRelease());
    const { sandbox, prefix, run } = user;
    expect(await run("npm install -g fable-harness")).toMatchObject({ exitCode: 0 });
    expect(await run("fable install")).toMatchObject({ exitCode: 0 });
    const platforms = join(prefix, "lib/node_modules/fable-harness/node_modules");
    const binary = join(platforms, `fable-harness-${hostTarget().name}`, "fable");
    expect(readdirSync(platforms)).toHaveLength(1);
    // The name on PATH goes back to Node with each upgrade, so the entry must not use it.
    expect([hooksIn(sandbox, SETTINGS.user)[0].command, realpathSync(join(prefix, "bin/fable"))]).toEqual([
      binary,
      binary,
    ]);

    sandbox.write("src/app.ts", "export const app = 2;\n");
    const { requests } = await runClient(sandbox, { turns: [bash("git reset --hard")] });
    expect([textSent(requests[1]), sandbox.read("src/app.ts")]).toEqual([
      expect.stringContaining("fable [guard"),
      "export const app = 2;\n",
    ]);
    expect(await run("fable upgrade")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("`npm install -g fable-harness@latest`"),
    });
  });

  test("installed from the two files, the global name gives way to the binary, and a project's does not", async () => {
    using release = new ServedRelease();
    using user = npmUser(release.folder);
    const { sandbox, prefix } = user;
    const platform = `fable-harness-${hostTarget().name}`;
    const files = ["fable-harness", platform].map((name) => join(release.folder, "npm", `${name}-${VERSION}.tgz`));
    sandbox.write("lib/package.json", "{}");
    const linked = [];
    for (const [where, name] of [
      ["--global", join(prefix, "bin/fable")],
      ["--prefix=lib", join(sandbox.project, "lib/node_modules/.bin/fable")],
    ]) {
      expect(await sandbox.start(["npm", "install", where, ...files]).done).toMatchObject({ exitCode: 0 });
      expect(sandbox.run([name, "--version"]).exitCode).toBe(0);
      linked.push(basename(dirname(realpathSync(name))) === platform);
    }
    expect(linked).toEqual([true, false]);
  });

  test("npx leaves hooks that outlive its cache, and never replaces another program", async () => {
    // Unpacking the real binary is npm's work, and proved above. Here it replaces a stand-in in the cache.
    using release = new ServedRelease();
    using user = npmUser(release.folder);
    const { sandbox, run } = user;
    const copy = join(sandbox.home, ".local/bin/fable");
    expect((await run("npx -y fable-harness install --dry-run")).stdout).toContain("<install> <--dry-run>");
    expect(sandbox.exists(copy)).toBe(false);
    const cache = join(sandbox.home, ".npm/_npx");
    const modules = join(cache, readdirSync(cache)[0], "node_modules");
    const launcher = join(modules, ".bin/fable");
    copyFileSync(FABLE, join(modules, `fable-harness-${hostTarget().name}`, "fable"));

    const first = await run("npx -y --offline fable-harness install");
    expect(first).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("not on PATH") });
    expect(hooksIn(sandbox, SETTINGS.user)[0].command).toBe(copy);
    sandbox.write("other/fable", "#!/bin/sh\necho 4.24.0\n", 0o755);
    const refused = sandbox.run([launcher, "install"], { env: { FABLE_INSTALL_DIR: "other" } });
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("another program") });
    expect(sandbox.run([launcher, "install"]).stdout).toContain("Nothing to change");
    expect(sandbox.run([launcher, "nonsense"]).exitCode).toBe(2);
    rmSync(cache, { recursive: true });
    expect(sandbox.run([copy, "doctor"]).stdout).toContain(`${copy} answers`);
  });
});
