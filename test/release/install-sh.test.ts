import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { treeOf } from "../install/tree.ts";
import { BAD_DOWNLOADS, NO_POSIX, ServedRelease } from "./served.ts";

/** As `curl … | sh -s -- FLAGS` runs it. */
const pipe = (release: ServedRelease, flags = [], env = {}) =>
  release.sandbox.start(["/bin/sh", "-s", "--", ...flags], { input: release.read("install.sh"), env }).done;
const home = ({ sandbox }: ServedRelease) => treeOf(sandbox.home, []);

describe.skipIf(NO_POSIX)("install.sh", () => {
  test.each([
    ["Linux", "x86_64", "GNU", "linux-x64"],
    ["Linux", "aarch64", "GNU", "linux-arm64"],
    ["Linux", "x86_64", "musl libc", "linux-x64-musl"],
    ["Linux", "aarch64", "musl libc", "linux-arm64-musl"],
    ["Darwin", "x86_64", "none", "darwin-x64"],
    ["Darwin", "arm64", "none", "darwin-arm64"],
  ])("%s on %s with %s gets %s, and the flags arrive whole", async (system, processor, libc, target) => {
    using release = new ServedRelease();
    release.pretend(system, processor, libc);
    const { stdout } = await pipe(release, ["--target", "a b*"]);
    expect(stdout).toBe(`${target} <install> <--target> <a b*> in ${release.sandbox.project}\n`);
  });

  test("a shell under Rosetta gets the arm64 binary", async () => {
    using release = new ServedRelease();
    release.pretend("Darwin", "x86_64");
    release.tool("sysctl", "echo 1");
    expect((await pipe(release)).stdout).toStartWith("darwin-arm64");
  });

  test.each([
    ["Linux", "riscv64", "riscv64"],
    ["FreeBSD", "amd64", "FreeBSD"],
    ["MINGW64_NT-10.0", "x86_64", "install.ps1"],
  ])("%s on %s is refused before any download", async (system, processor, cause) => {
    using release = new ServedRelease();
    release.pretend(system, processor);
    expect(await pipe(release)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(cause) });
    expect(release.requests).toEqual([]);
  });

  test.each(BAD_DOWNLOADS)("%s changes nothing", async (_, file, answer, cause) => {
    using release = new ServedRelease();
    release.pretend("Linux", "x86_64");
    release.tampered[file.replace("ARCHIVE", "fable-linux-x64.tar.gz")] = answer;
    release.sandbox.write(release.installed, "the old one");
    const before = home(release);
    expect(await pipe(release)).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringMatching(cause) });
    expect([home(release), readdirSync(release.sandbox.tmp)]).toEqual([before, []]);
  });

  test("a script that is cut short anywhere does nothing", async () => {
    using release = new ServedRelease();
    const script = release.read("install.sh").toString().trimEnd();
    const before = home(release);
    const cuts = [...Array(script.length).keys()].filter((at) => script[at] === "\n" || at > script.length - 120);
    for (const at of cuts) release.sandbox.write(`../../cuts/${at}`, script.slice(0, at));
    await release.sandbox.start(["sh", "-c", 'for cut in ../../cuts/*; do sh <"$cut"; done']).done;
    expect([release.requests, home(release)]).toEqual([[], before]);
  });

  test("a binary that does not start leaves the old one, and Alpine is told what it lacks", async () => {
    using release = new ServedRelease();
    release.pretend("Linux", "x86_64", "musl");
    release.sandbox.write(release.installed, "the old one");
    const before = home(release);
    const run = await pipe(release, [], { PROBE_STATUS: "127" });
    expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/libstdc\+\+.*does not start/s) });
    expect(home(release)).toEqual(before);
  });

  test.each(["--dry-run", "--uninstall", "--help"])("%s reaches fable, and places nothing", async (flag) => {
    using release = new ServedRelease();
    const before = home(release);
    expect(await pipe(release, [flag])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`<${flag}>`) });
    expect(home(release)).toEqual(before);
  });

  test("FABLE_RELEASE_URL overrides the address, and fable's exit status is the script's", async () => {
    using release = new ServedRelease();
    const run = await pipe(release, [], { FABLE_RELEASE_URL: `${release.url}/mirror/`, INSTALL_STATUS: "2" });
    expect([run.exitCode, release.requests[0]]).toEqual([2, "/v1/mirror/SHA256SUMS"]);
  });

  test.skipIf(!Bun.which("wget") || !Bun.which("openssl"))("wget and openssl will do", async () => {
    using release = new ServedRelease();
    const tools = join(release.sandbox.root, "tools");
    for (const name of "awk chmod cp grep gzip mkdir mktemp mv openssl rm sed tar tr uname wget".split(" ")) {
      symlinkSync(Bun.which(name), join(tools, name));
    }
    expect(await pipe(release, [], { PATH: tools })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/<in/),
    });
  });

  for (const [shell, file] of [
    ["sh", ".profile"],
    ["bash", ".bashrc"],
    ["zsh", ".zshrc"],
    ["fish", ".config/fish/conf.d/fable.fish"],
  ]) {
    test.skipIf(!Bun.which(shell))(`one line in ${file} puts any folder on ${shell}'s PATH`, async () => {
      using release = new ServedRelease();
      const { sandbox } = release;
      release.pretend("Linux", "x86_64");
      const env = { SHELL: Bun.which(shell), FABLE_INSTALL_DIR: join(sandbox.home, "Zoë's $HOME `bin`") };
      sandbox.write(`../${file}`, "# mine, with no line end");
      await pipe(release, [], env);
      await pipe(release, [], env);
      expect(sandbox.read(`../${file}`)).toMatch(/^# mine, with no line end\n.*\n$/);
      const found = sandbox.run([env.SHELL, "-c", `${shell === "fish" ? "" : `. ~/${file};`} command -v fable`]);
      expect(found.stdout).toBe(`${env.FABLE_INSTALL_DIR}/fable\n`);
    });
  }

  test("a PATH line that was commented out does not count", async () => {
    using release = new ServedRelease();
    const { sandbox } = release;
    await pipe(release);
    sandbox.write("../.profile", `# ${sandbox.read("../.profile").trim()}\n`);
    await pipe(release);
    expect(sandbox.run(["sh", "-c", ". ~/.profile; command -v fable"]).stdout).toBe(`${release.installed}\n`);
  });

  test("start-up files stay alone when the folder is on PATH, or on request", async () => {
    using release = new ServedRelease();
    expect((await pipe(release, [], { FABLE_NO_MODIFY_PATH: "1" })).stderr).toContain("is not on PATH");
    release.tool("fable", "echo another");
    const run = await pipe(release, [], { PATH: `${release.sandbox.env.PATH}:${release.bin}` });
    expect(run.stderr).toContain("Another fable comes first on PATH");
    expect(release.sandbox.exists("../.profile")).toBe(false);
  });
});
