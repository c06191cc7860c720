import { errorCode } from "./errors.ts";
import { fs } from "./files.ts";

export function isRunning(pid: number): boolean {
  if (!Number.isInteger(pid) || pid <= 0) return false;
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

type StopSignal = "SIGINT" | "SIGTERM" | "SIGHUP";

let heeded: readonly StopSignal[] | undefined;

/** Linux says so in the lowest bit of a mask. Elsewhere, the sign of `nohup` is that stderr is no terminal. */
function ignoresHangUp(): boolean {
  try {
    return /^SigIgn:.*[13579bdf]$/m.test(fs.readFileSync("/proc/self/status", "utf8"));
  } catch {
    return !process.stderr.isTTY;
  }
}

/** The signals that ask us to stop. A handler for SIGHUP would undo `nohup`, so that is settled before the first is set. */
export function stopSignals(): readonly StopSignal[] {
  heeded ??= ignoresHangUp() ? ["SIGINT", "SIGTERM"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  return heeded;
}
