import { readFileSync, readSync } from "node:fs";
import { errorCode } from "./errors.ts";

/** All of standard input. Reading it directly spares the threads that `Bun.stdin` starts, a tenth of a hook's time. */
export function readStandardInput(): Buffer {
  let bytes = Buffer.allocUnsafe(32 * 1024);
  for (let filled = 0; ; ) {
    if (filled === bytes.length) bytes = Buffer.concat([bytes], filled * 2);
    try {
      const length = readSync(0, bytes, filled, bytes.length - filled, null);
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

/** Only Linux says this without a read. The fourth octal digit of the flags holds O_NONBLOCK. */
function inputIsKnownToWait(): boolean {
  try {
    return (
      process.platform === "linux" &&
      /flags:\s(?:\d{1,3}|\d*[0-3]\d{3})\n/.test(readFileSync("/proc/self/fdinfo/0", "utf8"))
    );
  } catch {
    return false;
  }
}

/** As UTF-8. One whole read spares a hook its first `Buffer`, but would lose its text if the input ran dry midway. */
export function readStandardInputText(): string {
  return inputIsKnownToWait() ? readFileSync(0, "utf8") : readStandardInput().toString();
}
