import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dependencies } from "../../package.json";
import { marketplaceFiles } from "../../src/install/plugin.ts";
import { CHECKOUT } from "../compile.ts";
import { type Entry, tarGz, zip } from "./archives.ts";
import { type Download, NO_ADDRESS } from "./download.ts";
import { homebrewFormula } from "./homebrew.ts";
import { archiveName, binaryName, type Target } from "./targets.ts";
import { wingetManifests } from "./winget.ts";

export interface Built {
  readonly target: Target;
  /** The path of its binary. */
  readonly binary: string;
}

/** The binary is a copy of these libraries, and their licences ask that a copy carries them. */
function thirdPartyNotices(): string {
  const inBinary = Object.entries(dependencies).filter(([name]) => name !== "bun-types");
  const libraries = inBinary.map(([name, version]) => {
    const folder = join(CHECKOUT, "node_modules", name);
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file)) ?? "LICENSE";
    return `# ${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
  });
  const runtime = `# Bun ${Bun.version}

The binary contains the Bun runtime (MIT), which links JavaScriptCore (LGPL-2) and other libraries.
LICENSE.md in Bun's source, https://github.com/oven-sh/bun, lists them and says how to relink.
`;
  return [runtime, ...libraries].join("\n");
}

function archiveOf({ target, binary }: Built): Uint8Array {
  const entries: Entry[] = [
    { name: binaryName(target), content: readFileSync(binary), mode: 0o755 },
    { name: "LICENSE", content: readFileSync(join(CHECKOUT, "LICENSE")), mode: 0o644 },
    { name: "THIRD-PARTY-NOTICES", content: Buffer.from(thirdPartyNotices()), mode: 0o644 },
  ];
  return target.os === "windows" ? zip(entries) : tarGz(entries);
}

function installScript(name: string, baseUrl: string): string {
  const script = readFileSync(join(CHECKOUT, "scripts", name), "utf8");
  return script.replace(/^( *(?:RELEASE_URL=|\$ReleaseUrl = ))''$/m, (_, assignment) => `${assignment}'${baseUrl}'`);
}

/** Writes a whole release into `folder`. `baseUrl` has been through `readBaseUrl`. */
export function assembleRelease(folder: string, builds: readonly Built[], baseUrl: string | undefined): void {
  const address = baseUrl ?? NO_ADDRESS;
  const sums: string[] = [];
  const write = (name: string, content: string | Uint8Array): void => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: name.endsWith(".sh") ? 0o755 : 0o644 });
  };
  const writeSummed = (name: string, content: string | Uint8Array): string => {
    const sha256 = Bun.SHA256.hash(content, "hex");
    write(name, content);
    sums.push(`${sha256}  ${name}\n`);
    return sha256;
  };

  const downloads = builds.map((built): Download => {
    const name = archiveName(built.target);
    return { target: built.target, url: `${address}/${name}`, sha256: writeSummed(name, archiveOf(built)) };
  });
  for (const name of ["install.sh", "install.ps1"]) writeSummed(name, installScript(name, baseUrl ?? ""));
  write("SHA256SUMS", sums.join(""));

  const forWinget = downloads.filter(({ target }) => target.os === "windows");
  const forHomebrew = downloads.filter(({ target }) => target.os !== "windows" && !target.musl);
  if (forWinget.length > 0) {
    for (const [name, content] of wingetManifests(forWinget, address)) write(`winget/${name}`, content);
  }
  if (forHomebrew.length > 0) write("fable.rb", homebrewFormula(forHomebrew, address));
  for (const [name, content] of marketplaceFiles()) write(`plugin/${name}`, content);
}
