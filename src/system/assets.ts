import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "./files.ts";

// In the binary this module's folder is the embedded root; from source the assets lie two levels up.
const ROOT = Bun.isStandaloneExecutable ? import.meta.dir : join(import.meta.dir, "..", "..");

/** A file under `templates/`, `agents/` or `skills/`, such as `templates/LEDGER.md`. */
export function readAsset(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

/** Every file below an asset folder, sorted, in the form that `readAsset` takes. */
export function listAssets(folder: string): string[] {
  return readdirSync(join(ROOT, folder))
    .sort()
    .map((name) => `${folder}/${name}`)
    .flatMap((path) => (statOf(join(ROOT, path))?.isDirectory() ? listAssets(path) : [path]));
}
