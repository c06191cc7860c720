import { errorCode } from "./errors.ts";
import { fs } from "./files.ts";

const FLAGS = "flags:";
const O_NONBLOCK = 0o4000;

/** All of standard input. Reading it directly spares the threads that `Bun.stdin` starts, a tenth of a hook's time. */
export function readStandardInput(): Buffer {
  let bytes = Buffer.allocUnsafe(32 * 1024);
  for (let filled = 0; ; ) {
    if (filled === bytes.length) bytes = Buffer.concat([bytes], filled * 2);
    try {
      const length = fs.readSync(0, bytes, filled, bytes.length - filled, null);
      if (length === 0) return bytes.subarray(0, filled);
      filled += length;
    } catch (error) {
      // Windows reports the end of a pipe as an error, and a pipe in non-blocking mode may have nothing yet.
      if (errorCode(error) === "EOF") return bytes.subarray(0, filled);
      if (errorCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Only Linux says this without a read. */
function inputIsKnownToWait(): boolean {
  if (process.platform !== "linux") return false;
  try {
    const info = fs.readFileSync("/proc/self/fdinfo/0", "utf8");
    const flags = Number.parseInt(info.slice(info.indexOf(FLAGS) + FLAGS.length), 8);
    return info.includes(FLAGS) && flags >= 0 && (flags & O_NONBLOCK) === 0;
  } catch {
    return false;
  }
}

/** As UTF-8. One whole read spares a hook its first `Buffer`, but would lose its text if the input ran dry midway. */
export function readStandardInputText(): string {
  return inputIsKnownToWait() ? fs.readFileSync(0, "utf8") : readStandardInput().toString();
}
