import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { FABLE, type Sandbox } from "../support/sandbox.ts";

const STRACE = Bun.which("strace");
export const CAN_TRACE = STRACE !== null && Bun.spawnSync([STRACE, "-o", "/dev/null", "true"]).success;

/** `?` spares the calls that a processor lacks. A new file is always written, synced or renamed next. */
const CHANGES = "?mkdir,?mkdirat,?rename,?renameat,?renameat2,?unlink,?unlinkat,?rmdir,?fsync";

function traced(sandbox: Sandbox, args: string[], ...options: string[]) {
  const log = join(sandbox.root, "trace");
  const run = sandbox.run([STRACE, "-o", log, "-e", `trace=${CHANGES}`, ...options, FABLE, ...args]);
  return { run, lines: readFileSync(log, "utf8").trimEnd().split("\n") };
}

/**
 * Runs fable to its end, and then once for each change that it makes to the disk, killed just before that change. Every
 * run starts from the home folder as it is now. `finished` and `killed` look at what a run has left.
 */
export function killAtEachStep(
  sandbox: Sandbox,
  args: string[],
  {
    finished = () => {},
    killed,
    only = () => true,
  }: { finished?(): void; killed(): void; only?(call: string): boolean },
) {
  const saved = join(sandbox.root, "saved-home");
  cpSync(sandbox.home, saved, { recursive: true });
  const whole = traced(sandbox, args);
  if (whole.run.exitCode !== 0) throw new Error(whole.run.stderr);
  finished();
  const counts = {};
  let kills = 0;
  for (const call of whole.lines) {
    const name = /^(\w+)\(/.exec(call)?.[1];
    if (!name) continue;
    counts[name] = (counts[name] ?? 0) + 1;
    if (!call.endsWith("= 0") || !only(call)) continue;
    rmSync(sandbox.home, { recursive: true });
    cpSync(saved, sandbox.home, { recursive: true });
    const { lines } = traced(sandbox, args, "-e", `inject=${name}:signal=KILL:when=${counts[name]}`);
    if (!lines.at(-1).includes("killed by SIGKILL")) throw new Error(`The run never got to ${call}`);
    kills++;
    try {
      killed();
    } catch (error) {
      throw new Error(`Killed before ${call}\n${error.message}`);
    }
  }
  if (kills === 0) throw new Error("No change to the disk was seen.");
}
