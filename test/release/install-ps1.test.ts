import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { treeOf } from "../install/tree.ts";
import { BAD_DOWNLOADS, NO_POSIX, PWSH, ServedRelease } from "./served.ts";

const pwsh = ({ sandbox }: ServedRelease, args: string[], env = {}) =>
  sandbox.start([PWSH, "-NoProfile", "-NonInteractive", ...args], { env }).done;
const home = ({ sandbox }: ServedRelease) => treeOf(sandbox.home, [".config"]);

/** The script takes these for Windows, and so picks a zip and the name fable.exe. */
const WINDOWS = { OS: "Windows_NT", PROCESSOR_ARCHITECTURE: "AMD64" };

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
    // `-File` cuts the last flag at its colon.
    const flags = ["--target", "a b*", "--target=C:\\my app"];
    const run = await pwsh(release, ["-File", join(release.folder, "install.ps1"), ...flags], {
      ...WINDOWS,
      PROCESSOR_ARCHITECTURE: "x86",
      PROCESSOR_ARCHITEW6432: "ARM64",
      FABLE_INSTALL_DIR: folder,
      FABLE_RELEASE_URL: `${release.url}/mirror/`,
      INSTALL_STATUS: "2",
    });
    const heard = flags.map((flag) => `<${flag}>`).join(" ");
    expect(run.stdout).toContain(`windows-arm64 <install> ${heard} in ${release.sandbox.project}`);
    expect([run.exitCode, release.requests[0], readdirSync(folder)]).toEqual([
      2,
      "/v1/mirror/SHA256SUMS",
      ["fable.exe"],
    ]);
  });

  // One PowerShell runs them all, since it takes a second to start.
  test("a bad download, a binary that does not start, a 32-bit machine and --dry-run leave the old binary", async () => {
    using release = new ServedRelease();
    const cases = BAD_DOWNLOADS.map(([, file, answer, cause], index) => {
      release.tampered[`${index}/${file.replace("ARCHIVE", "fable-windows-x64.zip")}`] = answer;
      return [`FABLE_RELEASE_URL = '${release.url}/${index}'`, "", cause.source, 1];
    });
    cases.push(
      ["FABLE_RELEASE_URL = ''; $env:PROBE_STATUS = 127", "", "does not start", 1],
      ["PROBE_STATUS = 0", "--dry-run", "<--dry-run>", 0],
      ["PROCESSOR_ARCHITECTURE = 'x86'", "", "processor x86", 1],
    );
    release.sandbox.write(`${release.installed}.exe`, "the old one");
    const before = home(release);
    const script = join(release.folder, "install.ps1");
    const lines = cases.map(([set, flags]) => `$env:${set}; & '${script}' ${flags}; "exit $LASTEXITCODE;;"`);
    const { stdout } = await pwsh(
      release,
      ["-c", ["[Console]::SetError([Console]::Out)", ...lines].join("\n")],
      WINDOWS,
    );
    expect(stdout.split(";;").slice(0, -1)).toEqual(
      cases.map(([, , said, status]) => expect.stringMatching(new RegExp(`${said}.*exit ${status}$`, "s"))),
    );
    expect([home(release), readdirSync(release.sandbox.tmp)]).toEqual([before, []]);
  });

  test("no beginning of the script is a statement, and the whole has no syntax newer than 5.1", async () => {
    using release = new ServedRelease();
    const inspect = `$text = (irm ${release.url}/install.ps1).TrimEnd(); $tokens = $errors = $null
      $parser = [Management.Automation.Language.Parser]
      foreach ($length in [regex]::Matches($text, '[\\n@]').Index + ($text.Length - 400)..($text.Length - 1)) {
        $tree = $parser::ParseInput($text.Substring(0, $length), [ref] $tokens, [ref] $errors)
        if (-not $errors -and $tree.EndBlock.Statements) { "runs when cut at $length" }
      }
      $null = $parser::ParseInput($text, [ref] $tokens, [ref] $errors); $errors
      $tokens.Kind -match '^(AndAnd|OrOr|Question.*|Clean)$'`;
    expect(await pwsh(release, ["-c", inspect])).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
    // 5.1 reads a file without a BOM in the system's code page.
    expect(release.read("install.ps1").every((byte) => byte < 128)).toBe(true);
  });
});
