import { readSync } from "node:fs";
import { errorCode } from "./errors.ts";

/** All of standard input. Reading it directly spares the threads that `Bun.stdin` starts, a tenth of a hook's time. */
export async function readStandardInput(): Promise<Buffer> {
  let bytes = Buffer.allocUnsafe(32 * 1024);
  let filled = 0;
  try {
    for (let length = -1; length !== 0; filled += length) {
      if (filled === bytes.length) bytes = Buffer.concat([bytes], filled * 2);
      length = readSync(0, bytes, filled, bytes.length - filled, null);
    }
  } catch (error) {
    // A pipe in non-blocking mode has nothing yet. Windows reports the end of a pipe as an error.
    if (errorCode(error) === "EAGAIN") return Buffer.concat([bytes.subarray(0, filled), await Bun.stdin.bytes()]);
    if (errorCode(error) !== "EOF") throw error;
  }
  return bytes.subarray(0, filled);
}
