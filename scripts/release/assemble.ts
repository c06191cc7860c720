import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { marketplaceFiles } from "../../src/install/plugin.ts";
import { CHECKOUT } from "../compile.ts";
import { type CompressionLevel, type Entry, tarGz, textEntry, zip } from "./archives.ts";
import { type Download, NO_ADDRESS } from "./download.ts";
import { homebrewFormula } from "./homebrew.ts";
import { thirdPartyNotices } from "./libraries.ts";
import { mainPackage, type NpmPackage, platformPackage } from "./npm.ts";
import { binaryName, type Target } from "./targets.ts";
import { wingetManifests } from "./winget.ts";

export interface Built {
  readonly target: Target;
  /** The path of its binary. */
  readonly binary: string;
}

function filesOf({ target, binary }: Built, notices: string): Entry[] {
  return [
    { name: binaryName(target), content: readFileSync(binary), mode: 0o755 },
    textEntry("LICENSE", readFileSync(join(CHECKOUT, "LICENSE"), "utf8")),
    textEntry("THIRD-PARTY-NOTICES", notices),
  ];
}

function installScript(name: string, baseUrl: string): string {
  const script = readFileSync(join(CHECKOUT, "scripts", name), "utf8");
  return script.replace(/^( *(?:RELEASE_URL=|\$ReleaseUrl = ))''$/m, (_, assignment) => `${assignment}'${baseUrl}'`);
}

/** Writes a whole release into `folder`. `baseUrl` has been through `readBaseUrl`. */
export function assembleRelease(
  folder: string,
  builds: readonly Built[],
  baseUrl: string | undefined,
  level: CompressionLevel = 9,
): void {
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

  const writePackage = ({ tarball, entries }: NpmPackage): void => write(`npm/${tarball}`, tarGz(entries, level));

  const notices = thirdPartyNotices();
  const downloads = builds.map((built): Download => {
    const { target } = built;
    const files = filesOf(built, notices);
    const offer = (ending: string, archive: Uint8Array): Download => {
      const name = `fable-${target.name}.${ending}`;
      return { target, url: `${address}/${name}`, sha256: writeSummed(name, archive) };
    };
    writePackage(platformPackage(target, files, address));
    // `fable upgrade` reads this one on Windows too, where install.ps1 and winget take a zip.
    const tarball = offer("tar.gz", tarGz(files, level));
    return target.os === "windows" ? offer("zip", zip(files, level)) : tarball;
  });
  writePackage(
    mainPackage(
      builds.map(({ target }) => target),
      address,
    ),
  );
  writeSummed("VERSION", `${version}\n`);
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
