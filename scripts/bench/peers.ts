import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CHECKOUT } from "../compile.ts";

const FOLDER = join(CHECKOUT, ".tools", "bench");
export const SAFETY_NET = "cc-safety-net@2.4.5";

/** The floor: a compiled Bun program that only reads its input. */
export async function emptyProgram(): Promise<string> {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "empty.ts"), "await Bun.stdin.text();\n");
  const compile = { outfile: join(FOLDER, "empty"), autoloadDotenv: false, autoloadBunfig: false };
  await Bun.build({ entrypoints: [join(FOLDER, "empty.ts")], format: "esm", bytecode: true, compile });
  return compile.outfile;
}

/**
 * How Linux has cached an executable changes its start-up by a quarter, so both programs are timed as copies that were
 * made in the same way. `reloaded` has them read from the disk again, as after a reboot.
 */
export function installedCopy(program: string, reloaded: boolean, number = 0): string {
  const copy = join(FOLDER, "installed", `${number}`, basename(program));
  mkdirSync(dirname(copy), { recursive: true });
  rmSync(copy, { force: true });
  copyFileSync(program, copy);
  if (!reloaded) return copy;
  Bun.spawnSync(["sync", copy]);
  if (!Bun.spawnSync(["dd", `if=${copy}`, "iflag=nocache", "count=0"]).success)
    throw new Error("--reloaded needs GNU dd.");
  return copy;
}

/** The best-known guard, run by Node as its own instructions have it. */
export function safetyNet(): string[] {
  const program = join(FOLDER, "node_modules", "cc-safety-net", "dist", "bin", "cc-safety-net.js");
  if (!existsSync(program)) {
    writeFileSync(join(FOLDER, "package.json"), "{}");
    Bun.spawnSync([process.execPath, "add", SAFETY_NET], { cwd: FOLDER, stderr: "inherit" });
  }
  return [Bun.which("node") ?? process.execPath, program, "hook", "--coding-cli"];
}
