import { readFileSync } from "node:fs";
import { join } from "node:path";
import { oneHotChunk } from "./hot-modules.ts";

export const CHECKOUT = join(import.meta.dir, "..");
export const ASSET_FOLDERS = ["templates", "agents", "skills"];
export const LOCAL_BINARY = join(CHECKOUT, "dist", process.platform === "win32" ? "fable.exe" : "fable");

const MAIN = join(CHECKOUT, "src", "main.ts");

export interface CrossTarget {
  readonly target: Bun.Build.CompileTarget;
  /** A Bun executable for that target. */
  readonly executablePath: string;
}

export function runsOnMusl(): boolean {
  return process.platform === "linux" && readFileSync("/proc/self/maps", "utf8").includes("ld-musl");
}

export async function compileToBytecode(outfile: string, cross?: CrossTarget): Promise<void> {
  await Bun.build({
    entrypoints: [MAIN],
    format: "esm",
    bytecode: true,
    splitting: true,
    minify: { syntax: true, whitespace: true },
    plugins: [oneHotChunk()],
    compile: {
      ...cross,
      outfile,
      assets: ASSET_FOLDERS.map((folder) => join(CHECKOUT, folder)),
      // A compiled binary otherwise runs code from whatever folder it starts in.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // A hook ends before the JIT could pay for its start, so the JIT waits eight times as long as usual.
      jitPolicy: 8,
    },
  });
}

/** Only Bun's command line has `--aot`. */
async function compileToNativeCode(outfile: string): Promise<void> {
  const assets = ASSET_FOLDERS.map((folder) => `--asset=${folder}`);
  const sealed = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
  const flags = ["--compile", "--aot", `--outfile=${outfile}`, ...assets, ...sealed];
  const build = Bun.spawn([process.execPath, "build", "src/main.ts", ...flags], {
    cwd: CHECKOUT,
    stdout: "ignore",
    stderr: "pipe",
  });
  const [report, exitCode] = await Promise.all([build.stderr.text(), build.exited]);
  if (exitCode !== 0) throw new Error(`The build failed:\n${report}`);
}

/** The binary that users get: for this machine, or for another. */
export async function compile(outfile: string, cross?: CrossTarget): Promise<void> {
  // Native code is experimental in Bun, so it is used only where the whole suite has passed on it.
  const isProven = !cross && process.platform === "linux" && process.arch === "x64" && !runsOnMusl();
  await (isProven ? compileToNativeCode(outfile) : compileToBytecode(outfile, cross));
}
