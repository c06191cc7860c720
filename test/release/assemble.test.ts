import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { version } from "../../package.json";
import { CHECKOUT } from "../../scripts/compile.ts";
import { assembleRelease } from "../../scripts/release/assemble.ts";
import { homepage, readBaseUrl } from "../../scripts/release/download.ts";
import { Sandbox } from "../support/sandbox.ts";
import { NO_POSIX, standIns } from "./served.ts";

const BASE = "https://example.com/fable/v1";
const TARBALLS = ["darwin-arm64", "darwin-x64", "linux-arm64-musl", "linux-arm64", "linux-x64-musl", "linux-x64"];
const ARCHIVES = [
  ...TARBALLS.map((target) => `fable-${target}.tar.gz`),
  "fable-windows-arm64.zip",
  "fable-windows-x64.zip",
];

function release(...address: [string?]) {
  const sandbox = new Sandbox({ files: {}, git: false });
  assembleRelease(sandbox.project, standIns(sandbox), address.length > 0 ? address[0] : BASE);
  return sandbox;
}
const sha256 = (sandbox: Sandbox, name: string) => Bun.SHA256.hash(readFileSync(sandbox.path(name)), "hex");

test("a release has every part, and SHA256SUMS covers what is downloaded", () => {
  const sandbox = release();
  const summed = [...ARCHIVES, "install.ps1", "install.sh"];
  expect(readdirSync(sandbox.project).sort()).toEqual([...summed, "SHA256SUMS", "fable.rb", "plugin", "winget"].sort());
  const lines = sandbox.read("SHA256SUMS").trimEnd().split("\n");
  expect(lines.sort()).toEqual(summed.map((name) => `${sha256(sandbox, name)}  ${name}`).sort());
  expect(JSON.parse(sandbox.read("plugin/.claude-plugin/marketplace.json")).plugins[0].name).toBe("fable");
  for (const script of ["install.sh", "install.ps1"]) expect(sandbox.read(script)).toContain(`'${BASE}'`);
});

for (const [archive, binary, program, flags] of [
  ["fable-linux-x64.tar.gz", "fable", "tar", "-xzf"],
  ["fable-windows-x64.zip", "fable.exe", "unzip", "-q"],
]) {
  test.skipIf(NO_POSIX || !Bun.which(program))(`${program} finds a program and its licences in ${archive}`, () => {
    const sandbox = release();
    expect(sandbox.run([program, flags, archive])).toMatchObject({ exitCode: 0, stderr: "" });
    expect(statSync(sandbox.path(binary)).mode & 0o700).toBe(0o700);
    expect(sandbox.read(binary)).toContain(archive.match(/-(.*?)\./)[1]);
    expect(sandbox.read("LICENSE")).toStartWith("MIT");
    expect(sandbox.read("THIRD-PARTY-NOTICES")).toMatch(/# Bun .*# unbash .*Copyright/s);
  });
}

test("winget gets a portable package with both processors", () => {
  const sandbox = release();
  const manifests = readdirSync(sandbox.path("winget"))
    .sort()
    .map((name) => parse(sandbox.read(`winget/${name}`)));
  const identity = { PackageIdentifier: "Fable.Harness", PackageVersion: version, ManifestVersion: "1.10.0" };
  const installer = (cpu) => ({
    Architecture: cpu,
    InstallerUrl: `${BASE}/fable-windows-${cpu}.zip`,
    InstallerSha256: sha256(sandbox, `fable-windows-${cpu}.zip`).toUpperCase(),
  });
  expect(manifests).toMatchObject([
    {
      ...identity,
      ManifestType: "installer",
      InstallerType: "zip",
      NestedInstallerType: "portable",
      NestedInstallerFiles: [{ RelativeFilePath: "fable.exe", PortableCommandAlias: "fable" }],
      Installers: [installer("x64"), installer("arm64")],
    },
    { ...identity, ManifestType: "defaultLocale", PackageLocale: "en-US", License: "MIT", PackageName: "fable" },
    { ...identity, ManifestType: "version", DefaultLocale: "en-US" },
  ]);
  expect(manifests[1].ShortDescription.length).toBeWithin(3, 257);
});

test("the formula pairs each system and processor with its archive", () => {
  const sandbox = release();
  const cpu = (block, name) => `${block} do url "${BASE}/${name}" sha256 "${sha256(sandbox, name)}" end`;
  const formula = sandbox.read("fable.rb").replace(/\s+/g, " ");
  for (const [block, os] of Object.entries({ on_macos: "darwin", on_linux: "linux" })) {
    const cpus = `${cpu("on_intel", `fable-${os}-x64.tar.gz`)} ${cpu("on_arm", `fable-${os}-arm64.tar.gz`)}`;
    expect(formula).toContain(`${block} do ${cpus} end`);
  }
});

test.skipIf(NO_POSIX)("without an address the script asks for one, and manifests point nowhere", () => {
  const sandbox = release(undefined);
  const run = sandbox.run(["sh", "install.sh"]);
  expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Set FABLE_RELEASE_URL") });
  expect(sandbox.read("fable.rb")).toContain("https://unpublished.invalid/");
});

test("an address stays text in every file", () => {
  expect(readBaseUrl('https://example.com/it\'s `a` "$&{b}"//')).toBe(
    "https://example.com/it%27s%20%60a%60%20%22$&%7Bb%7D%22",
  );
  expect(release("https://example.com/$&").read("install.sh")).toContain("RELEASE_URL='https://example.com/$&'\n");
  expect(homepage("https://example.com/o/r/releases/download/v1")).toBe("https://example.com/o/r");
});

test.each([
  [["--base-url", "example.com"], "http or https"],
  [["--base-url", "https://example.com/#{x}"], "fragment"],
  [["--target", "linux-x86"], "linux-x64"],
  [["--base"], "Unknown flag"],
])("`bun run release %j` is refused before anything is built", (args, cause) => {
  const run = new Sandbox({ git: false }).run([process.execPath, join(CHECKOUT, "scripts/release.ts"), ...args]);
  expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
});
