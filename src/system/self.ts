import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { isFolder } from "./files.ts";

export const VERSION: string = version;

/** The words that start this same fable again, whether it is the binary or runs from source. */
export function selfInvocation(): string[] {
  if (Bun.isStandaloneExecutable) return [process.execPath];
  // Bun would otherwise load `.env` and run `bunfig.toml` preloads from whatever folder it starts in.
  const source = join(import.meta.dir, "..");
  return [process.execPath, "--no-env-file", `--config=${join(source, "no-preloads.toml")}`, join(source, "main.ts")];
}

// A bytecode build puts this module in the embedded root. From source and in a native build it keeps its own folder.
const ROOT = import.meta.dir.replace(/[\\/]src[\\/]system$/, "");

/** A file under `templates/`, `agents/` or `skills/`, such as `templates/LEDGER.md`. */
export function readAsset(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** Every file below an asset folder, sorted, in the form that `readAsset` takes. */
export function listAssets(folder: string): string[] {
  return readdirSync(join(ROOT, folder))
    .sort()
    .map((name) => `${folder}/${name}`)
    .flatMap((path) => (isFolder(join(ROOT, path)) ? listAssets(path) : [path]));
}
