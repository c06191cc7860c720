import { readFileSync } from "node:fs";
import { join } from "node:path";

export const CHECKOUT = join(import.meta.dir, "..");
export const ASSET_FOLDERS = ["templates", "agents", "skills"];
export const LOCAL_BINARY = join(CHECKOUT, "dist", process.platform === "win32" ? "fable.exe" : "fable");

export interface CrossTarget {
  readonly target: Bun.Build.CompileTarget;
  /** A Bun executable for that target. */
  readonly executablePath: string;
}

/** A hook ends before the JIT could pay for its start, so the JIT waits eight times as long as usual. */
export const BYTECODE = [
  "--bytecode",
  "--splitting",
  "--format=esm",
  "--minify-syntax",
  "--minify-whitespace",
  "--compile-jit-policy=8",
];

export function runsOnMusl(): boolean {
  return process.platform === "linux" && readFileSync("/proc/self/maps", "utf8").includes("ld-musl");
}

/** Native code is experimental in Bun, so it is used only where the whole suite has passed on it. */
function fastestForThisMachine(): string[] {
  const proven = process.platform === "linux" && process.arch === "x64" && !runsOnMusl();
  return proven ? ["--aot"] : BYTECODE;
}

export async function compileWith(outfile: string, flags: readonly string[]): Promise<void> {
  const assets = ASSET_FOLDERS.map((folder) => `--asset=${folder}`);
  // A compiled binary otherwise runs code from whatever folder it starts in.
  const sealed = ["--no-compile-autoload-dotenv", "--no-compile-autoload-bunfig"];
  const argv = [
    process.execPath,
    "build",
    "--compile",
    "src/main.ts",
    `--outfile=${outfile}`,
    ...assets,
    ...sealed,
    ...flags,
  ];
  const build = Bun.spawn(argv, { cwd: CHECKOUT, stdout: "ignore", stderr: "pipe" });
  const [report, exitCode] = await Promise.all([build.stderr.text(), build.exited]);
  if (exitCode !== 0) throw new Error(`The build failed:\n${report}`);
}

/** The binary that users get: for this machine, or for another. */
export async function compile(outfile: string, cross?: CrossTarget): Promise<void> {
  const crossFlags = cross && [
    ...BYTECODE,
    `--target=${cross.target}`,
    `--compile-executable-path=${cross.executablePath}`,
  ];
  await compileWith(outfile, crossFlags ?? fastestForThisMachine());
}
