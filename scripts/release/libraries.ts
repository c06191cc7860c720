import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../compile.ts";

const libraryFolder = (name: string): string => join(CHECKOUT, "node_modules", name);

function manifestIn(folder: string): { version: string; license?: string; dependencies?: Record<string, string> } {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The packages that a build needs: ours, and those that they depend on. */
export function libraries({ withTypes }: { withTypes: boolean }): string[] {
  const needsOf = (folder: string): string[] => Object.keys(manifestIn(folder).dependencies ?? {});
  const names = new Set(needsOf(CHECKOUT).filter((name) => withTypes || name !== "bun-types"));
  for (const name of names) for (const needed of needsOf(libraryFolder(name))) names.add(needed);
  return [...names].sort();
}

/** The binary is a copy of these libraries, and their licences ask that a copy carries them. */
export function thirdPartyNotices(): string {
  const notices = libraries({ withTypes: false }).map((name) => {
    const folder = libraryFolder(name);
    const { version, license } = manifestIn(folder);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `# ${name} ${version}\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : license}\n`;
  });
  const runtime = `# Bun ${Bun.version}

The binary contains the Bun runtime (MIT), which links JavaScriptCore (LGPL-2) and other libraries.
LICENSE.md in Bun's source, https://github.com/oven-sh/bun, lists them and says how to relink.
`;
  return [runtime, ...notices].join("\n");
}
