import { existsSync } from "node:fs";
import { join } from "node:path";

export const CHECKOUT = join(import.meta.dir, "..");
export const ASSET_FOLDERS = ["templates", "agents", "skills"];
export const LOCAL_BINARY = join(CHECKOUT, "dist", process.platform === "win32" ? "fable.exe" : "fable");

export interface CrossTarget {
  readonly target: Bun.Build.CompileTarget;
  /** A Bun executable for that target. */
  readonly executablePath: string;
}

export async function compile(outfile: string, cross?: CrossTarget): Promise<void> {
  process.chdir(CHECKOUT);
  await Bun.build({
    entrypoints: ["src/main.ts"],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    // A compiled binary otherwise runs code from whatever folder it starts in.
    compile: {
      outfile,
      assets: ASSET_FOLDERS.filter((folder) => existsSync(folder)),
      autoloadDotenv: false,
      autoloadBunfig: false,
      ...cross,
    },
  });
}
