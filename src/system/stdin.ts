import { readSync } from "node:fs";
import { errorCode } from "./errors.ts";

const BLOCK = 64 * 1024;

/** All of standard input. Reading it directly spares the threads that `Bun.stdin` starts, a tenth of a hook's time. */
export async function readStandardInput(): Promise<Buffer> {
  const blocks: Uint8Array[] = [];
  try {
    for (;;) {
      const block = Buffer.allocUnsafe(BLOCK);
      const length = readSync(0, block, 0, BLOCK, null);
      if (length === 0) break;
      blocks.push(block.subarray(0, length));
    }
  } catch (error) {
    // A pipe in non-blocking mode has nothing yet. Windows reports the end of a pipe as an error.
    if (errorCode(error) === "EAGAIN") blocks.push(await Bun.stdin.bytes());
    else if (errorCode(error) !== "EOF") throw error;
  }
  return Buffer.concat(blocks);
}
