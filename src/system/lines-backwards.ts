import { fs } from "./files.ts";

const FIRST_BLOCK = 8 * 1024;
const LARGEST_BLOCK = 1024 * 1024;
const NEWLINE = 0x0a;

/** A file's non-empty lines, last first. It reads only as far back as the caller goes. */
export function* linesBackwards(path: string): Generator<string> {
  const file = fs.openSync(path, "r");
  try {
    let unread = fs.fstatSync(file).size;
    let partial: Buffer[] = [];
    for (let size = FIRST_BLOCK; unread > 0; size = Math.min(size * 4, LARGEST_BLOCK)) {
      const block = Buffer.allocUnsafe(Math.min(size, unread));
      unread -= block.length;
      let end = fs.readSync(file, block, 0, block.length, unread);
      while (end > 0) {
        const newline = block.lastIndexOf(NEWLINE, end - 1);
        if (newline < 0) break;
        const line =
          partial.length === 0
            ? block.toString("utf8", newline + 1, end)
            : Buffer.concat([block.subarray(newline + 1, end), ...partial]).toString();
        partial = [];
        end = newline;
        if (line) yield line;
      }
      if (end > 0) partial.unshift(block.subarray(0, end));
    }
    if (partial.length > 0) yield Buffer.concat(partial).toString();
  } finally {
    fs.closeSync(file);
  }
}
