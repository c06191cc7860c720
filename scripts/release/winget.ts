import { stringify } from "yaml";
import { description, license, version } from "../../package.json";
import { type Download, homepage } from "./download.ts";

const IDENTIFIER = "Fable.Harness";
const SCHEMA_VERSION = "1.10.0";
const LOCALE = "en-US";

function manifest(type: string, fields: object): string {
  const schema = `https://aka.ms/winget-manifest.${type}.${SCHEMA_VERSION}.schema.json`;
  const identity = { PackageIdentifier: IDENTIFIER, PackageVersion: version };
  const body = stringify(
    { ...identity, ...fields, ManifestType: type, ManifestVersion: SCHEMA_VERSION },
    { lineWidth: 0 },
  );
  return `# yaml-language-server: $schema=${schema}\n\n${body}`;
}

/** The three manifests of a portable package, by file name. winget links it as `fable` in a folder that is on PATH. */
export function wingetManifests(downloads: readonly Download[], baseUrl: string): [name: string, content: string][] {
  const installer = manifest("installer", {
    // The oldest Windows that Bun runs on.
    MinimumOSVersion: "10.0.17763.0",
    InstallerType: "zip",
    NestedInstallerType: "portable",
    NestedInstallerFiles: [{ RelativeFilePath: "fable.exe", PortableCommandAlias: "fable" }],
    Commands: ["fable"],
    Installers: downloads.map(({ target, url, sha256 }) => ({
      Architecture: target.cpu,
      InstallerUrl: url,
      InstallerSha256: sha256.toUpperCase(),
    })),
  });
  const locale = manifest("defaultLocale", {
    PackageLocale: LOCALE,
    Publisher: "The fable authors",
    PackageName: "fable",
    PackageUrl: homepage(baseUrl),
    License: license,
    ShortDescription: description,
    Moniker: "fable-harness",
    Tags: ["claude-code", "cli", "hooks"],
    InstallationNotes: "Run `fable install` in a new terminal, and `fable uninstall` before you remove this package.",
  });
  return [
    [`${IDENTIFIER}.yaml`, manifest("version", { DefaultLocale: LOCALE })],
    [`${IDENTIFIER}.installer.yaml`, installer],
    [`${IDENTIFIER}.locale.${LOCALE}.yaml`, locale],
  ];
}
