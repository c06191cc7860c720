import { join } from "node:path";
import { version } from "../../package.json";

export const VERSION: string = version;

/** The words that start this same fable again, whether it is the binary or runs from source. */
export function selfInvocation(): string[] {
  if (Bun.isStandaloneExecutable) return [process.execPath];
  // Bun would otherwise load `.env` and run `bunfig.toml` preloads from whatever folder it starts in.
  const source = join(import.meta.dir, "..");
  return [process.execPath, "--no-env-file", `--config=${join(source, "no-preloads.toml")}`, join(source, "main.ts")];
}
