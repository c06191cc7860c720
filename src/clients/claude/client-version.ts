import { SECOND } from "../../system/clock.ts";
import { temporaryDirectory } from "../../system/paths.ts";
import { runProcess } from "../../system/process.ts";

/** The first client whose hooks take `args`. An older one would start a bare `fable`. */
export const OLDEST_CLIENT = "2.1.139";

/** The version that a program gives for `--version`. Undefined if it gives none. */
export async function versionOf(program: readonly string[]): Promise<string | undefined> {
  const options = { cwd: temporaryDirectory(), timeoutMs: 10 * SECOND };
  const run = await runProcess([...program, "--version"], options).catch(() => undefined);
  return run?.exitCode === 0 ? /\d+\.\d+\.\d+(?:-[\w.-]+)?/.exec(run.stdout)?.[0] : undefined;
}
