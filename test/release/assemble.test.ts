import { expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { version } from "../../package.json";
import { CHECKOUT } from "../../scripts/compile.ts";
import { assembleRelease } from "../../scripts/release/assemble.ts";
import { homepage, latestUrlOf, readBaseUrl } from "../../scripts/release/download.ts";
import { Sandbox } from "../support/sandbox.ts";
import { NO_POSIX, standIns } from "./served.ts";

const BASE = "https://example.com/fable/v1";
const TARGETS = ["x64", "arm64"].flatMap((cpu) => [
  `darwin-${cpu}`,
  `linux-${cpu}`,
  `linux-${cpu}-musl`,
  `windows-${cpu}`,
]);
const ARCHIVES = [
  ...TARGETS.map((target) => `fable-${target}.tar.gz`),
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
  const summed = [...ARCHIVES, "install.ps1", "install.sh", "VERSION"];
  expect(readdirSync(sandbox.project).sort()).toEqual(
    [...summed, "SHA256SUMS", "fable.rb", "npm", "plugin", "winget"].sort(),
  );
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
    expect(formula).toContain(`${block} do ${os === "darwin" ? "depends_on macos: :ventura " : ""}${cpus} end`);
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

test("a GitHub release upgrades from GitHub's latest", () => {
  const releases = "https://example.com/o/r/releases";
  expect([`${releases}/download/v1`, BASE].map(latestUrlOf)).toEqual([`${releases}/latest/download`, BASE]);
});

test("npm gets a package a platform and one that depends on them, none with a script", async () => {
  const sandbox = release();
  const manifestOf = async (name) => {
    const files = await new Bun.Archive(readFileSync(sandbox.path(`npm/${name}-${version}.tgz`))).files();
    return files.get("package/package.json").json();
  };
  const names = TARGETS.map((target) => `fable-harness-${target}`);
  const [main, ...platforms] = await Promise.all(["fable-harness", ...names].map(manifestOf));
  expect(main.optionalDependencies).toEqual(Object.fromEntries(names.map((name) => [name, version])));
  expect(platforms.slice(0, 4).map(({ os, cpu, libc = [] }) => [...os, ...cpu, ...libc].join(" "))).toEqual([
    "darwin x64",
    "linux x64 glibc",
    "linux x64 musl",
    "win32 x64",
  ]);
  expect([main, ...platforms].filter(({ scripts }) => scripts)).toEqual([]);
});

test("`bun run release` refuses a macOS binary without a valid signature", () => {
  const sandbox = new Sandbox({ git: false, files: { "darwin-x64/fable": "#!/bin/sh\n" } });
  const flags = ["--binaries", ".", "--target", "darwin-x64"];
  const run = sandbox.run([process.execPath, join(CHECKOUT, "scripts/release.ts"), ...flags]);
  expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("macOS would refuse") });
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
