import { describe, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { hostTarget } from "../../scripts/release/targets.ts";
import { hooksIn, SETTINGS, treeOf } from "../install/tree.ts";
import { FABLE } from "../support/sandbox.ts";
import { BAD_DOWNLOADS, NO_POSIX, PWSH, ServedRelease } from "./served.ts";

const pwsh = ({ sandbox }: ServedRelease, args: string[], env = {}) =>
  sandbox.start([PWSH, "-NoProfile", "-NonInteractive", ...args], { env }).done;
const asFile = (release: ServedRelease, flags = [], env = {}) =>
  pwsh(release, ["-File", join(release.folder, "install.ps1"), ...flags], env);
const home = ({ sandbox }: ServedRelease) => treeOf(sandbox.home, [".config"]);

/** The script takes these for Windows, and so picks a zip and the name fable.exe. */
const WINDOWS = { OS: "Windows_NT", PROCESSOR_ARCHITECTURE: "AMD64" };

test.skipIf(!PWSH)("install.ps1 installs the real binary over one that is running", async () => {
  using release = new ServedRelease(() => [{ target: hostTarget(), binary: FABLE }]);
  const { sandbox } = release;
  const installed = join(release.bin, basename(FABLE));
  const { OS, PROCESSOR_ARCHITECTURE, PATHEXT } = process.env;
  // On Windows the user's PATH is in the registry, which no sandbox covers.
  Object.assign(sandbox.env, {
    OS,
    PROCESSOR_ARCHITECTURE,
    PATHEXT,
    FABLE_INSTALL_DIR: release.bin,
    FABLE_NO_MODIFY_PATH: "1",
  });
  mkdirSync(release.bin, { recursive: true });
  copyFileSync(FABLE, installed);
  const running = Bun.spawn([installed, "hook"], { env: sandbox.env, stdin: "pipe" });
  const run = await pwsh(release, ["-c", `& ([scriptblock]::Create((irm ${release.url}/install.ps1))) --scope local`]);
  running.stdin.end();
  expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Installed fable") });
  expect(await running.exited).toBe(0);
  expect(hooksIn(sandbox, SETTINGS.local)[0]).toMatchObject({ command: installed, args: ["hook"] });
  expect(readdirSync(release.bin).filter((name) => !name.endsWith(".old"))).toEqual([basename(FABLE)]);
});

describe.skipIf(!PWSH || NO_POSIX)("install.ps1", () => {
  test("`irm | iex` leaves the session open and as it was, also after a failure", async () => {
    using release = new ServedRelease();
    const install = `irm ${release.url}/install.ps1 | iex`;
    const session = `function Set-Up { ${install} }; Set-Up --not-for-fable
      $env:INSTALL_STATUS = 1; try { ${install} } catch { "caught: $_" }
      "left: $ErrorActionPreference [$folder] [$(Get-Command Write-Talk -ErrorAction Ignore)]"`;
    const { stdout } = await pwsh(release, ["-c", session], WINDOWS);
    expect(stdout).not.toContain("--not-for-fable");
    expect(stdout).toMatch(/windows-x64 <install> in .*caught: .*status 1.*left: Continue \[\] \[\]/s);
    expect(readdirSync(release.bin)).toEqual(["fable.exe"]);
  });

  test("a 32-bit shell on arm64 gets that binary, with the flags, the folder and the address it was given", async () => {
    using release = new ServedRelease();
    const folder = join(release.sandbox.home, "Zoë's [bin]");
    const run = await asFile(release, ["--target", "a b*"], {
      ...WINDOWS,
      PROCESSOR_ARCHITECTURE: "x86",
      PROCESSOR_ARCHITEW6432: "ARM64",
      FABLE_INSTALL_DIR: folder,
      FABLE_RELEASE_URL: `${release.url}/mirror/`,
      INSTALL_STATUS: "2",
    });
    expect(run.stdout).toContain(`windows-arm64 <install> <--target> <a b*> in ${release.sandbox.project}`);
    expect([run.exitCode, release.requests[0], readdirSync(folder)]).toEqual([
      2,
      "/v1/mirror/SHA256SUMS",
      ["fable.exe"],
    ]);
  });

  test("a drive letter after an equals sign survives `-File`", async () => {
    using release = new ServedRelease();
    const { stdout } = await asFile(release, ["--target=C:\\my app", "--style"], WINDOWS);
    expect(stdout).toContain("<install> <--target=C:\\my app> <--style> in");
  });

  test.each(BAD_DOWNLOADS)("%s changes nothing", async (_, file, answer, cause) => {
    using release = new ServedRelease();
    release.tampered[file.replace("ARCHIVE", "fable-windows-x64.zip")] = answer;
    release.sandbox.write(`${release.installed}.exe`, "the old one");
    const before = home(release);
    expect(await asFile(release, [], WINDOWS)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(cause) });
    expect([home(release), readdirSync(release.sandbox.tmp)]).toEqual([before, []]);
  });

  test.each([
    ["a binary that does not start", [], { PROBE_STATUS: "127" }, 1, "does not start"],
    ["a 32-bit machine", [], { PROCESSOR_ARCHITECTURE: "x86" }, 1, "processor x86"],
    ["--dry-run", ["--dry-run"], {}, 0, "<--dry-run>"],
  ])("%s leaves the old binary", async (_, flags, env, exitCode, said) => {
    using release = new ServedRelease();
    release.sandbox.write(`${release.installed}.exe`, "the old one");
    const before = home(release);
    const run = await asFile(release, flags, { ...WINDOWS, ...env });
    expect([run.exitCode, run.stdout + run.stderr, home(release)]).toEqual([
      exitCode,
      expect.stringContaining(said),
      before,
    ]);
  });

  test("no beginning of the script is a statement, and the whole has no syntax newer than 5.1", async () => {
    using release = new ServedRelease();
    const inspect = `$text = (irm ${release.url}/install.ps1).TrimEnd(); $tokens = $errors = $null
      $parser = [Management.Automation.Language.Parser]
      foreach ($length in 1..($text.Length - 1) | Where-Object { $text[$_] -match '[\\n@]' -or $_ -gt $text.Length - 400 }) {
        $tree = $parser::ParseInput($text.Substring(0, $length), [ref] $tokens, [ref] $errors)
        if (-not $errors -and $tree.EndBlock.Statements) { "runs when cut at $length" }
      }
      $null = $parser::ParseInput($text, [ref] $tokens, [ref] $errors); $errors
      $tokens | Where-Object Kind -match '^(AndAnd|OrOr|Question.*|Clean)$' | ForEach-Object Text`;
    expect(await pwsh(release, ["-c", inspect])).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
    // 5.1 reads a file without a BOM in the system's code page.
    expect(release.read("install.ps1").every((byte) => byte < 128)).toBe(true);
  });
});
