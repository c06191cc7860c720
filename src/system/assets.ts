import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "./files.ts";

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
