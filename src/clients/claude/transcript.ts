import { closeSync, openSync, readSync } from "node:fs";
import { statOf } from "../../system/files.ts";
import { asShape, isRecord, parseJson, text } from "../../system/shape.ts";

const BLOCK_BYTES = 1024 * 1024;
const LONGEST_ROW = 64 * BLOCK_BYTES;
const NEWLINE = 0x0a;

/** Inside a JSON string these quotes would be escaped, so a request that mentions the words does not match. */
const USER_MARKS = ['"user"', '"queued_command"'].map((mark) => Buffer.from(mark));
const TOOL_MARKS = ['"tool_result"', '"tool_use_id"'].map((mark) => Buffer.from(mark));

/** How the client starts text that it files under the user's name. */
const CLIENT_TEXT =
  /^\s*(?:<agent-message |<(?:task-notification|system-reminder|local-command-\w+|bash-(?:input|stdout|stderr)|ide_\w+)>|\[Request interrupted by user|Stop hook feedback:|This session is being continued from a previous conversation)/;
const CLIENT_COMMAND = /^\/(?:clear|compact|config|context|cost|effort|exit|fast|login|model|rename|resume|status)$/;

/** A slash command is filed as tags; this gives it back as it was typed. */
function asTyped(content: string): string {
  if (!/^\s*<command-(?:name|message)>/.test(content)) return content;
  const name = /<command-name>(.*?)<\/command-name>/.exec(content)?.[1] ?? "";
  const args = /<command-args>(.*)<\/command-args>/s.exec(content)?.[1] ?? "";
  // The client's own commands put the name first, and skills their message.
  const isClients = CLIENT_COMMAND.test(name) || (!args && content.trimStart().startsWith("<command-name>"));
  return isClients ? "" : `${name} ${args}`.trim();
}

function typedText(content: unknown): string {
  const blocks: unknown[] = Array.isArray(content) ? content : [{ type: "text", text: content }];
  return blocks
    .flatMap((block) => (isRecord(block) && block.type === "text" ? (asShape(text, block.text) ?? []) : []))
    .filter((part) => !CLIENT_TEXT.test(part))
    .map(asTyped)
    .join("\n");
}

function requestIn(row: unknown): string | undefined {
  if (!isRecord(row) || row.isSidechain || row.isCompactSummary) return undefined;
  // What the user types while the model is at work arrives as an attachment.
  const queued = isRecord(row.attachment) && row.attachment.type === "queued_command" ? row.attachment : undefined;
  const { origin, isMeta } = queued ?? row;
  if (isMeta || (isRecord(origin) && origin.kind !== "human")) return undefined;
  const request = typedText(queued?.prompt ?? (row.type === "user" && isRecord(row.message) && row.message.content));
  return /\S/.test(request) ? request : undefined;
}

function* rowEndsForwards(file: number, size: number): Generator<number> {
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  for (let start = 0; start < size; start += BLOCK_BYTES) {
    const block = buffer.subarray(0, readSync(file, buffer, 0, BLOCK_BYTES, start));
    for (let at = block.indexOf(NEWLINE); at >= 0; at = block.indexOf(NEWLINE, at + 1)) yield start + at;
  }
  yield size;
}

/** The line ends from `size` back to `floor`, which is included. */
function* rowEndsBackwards(file: number, size: number, floor: number): Generator<number> {
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  for (let end = size; end > floor; end -= BLOCK_BYTES) {
    const start = Math.max(floor, end - BLOCK_BYTES);
    let at = readSync(file, buffer, 0, end - start, start);
    while (at > 0) {
      at = buffer.lastIndexOf(NEWLINE, at - 1);
      if (at >= 0) yield start + at;
    }
  }
}

/** Most of a transcript is tool output, which is told by its first bytes and never decoded. */
function requestBetween(file: number, start: number, end: number, buffer: Buffer): string | undefined {
  const length = end - start;
  if (length <= 0 || length > LONGEST_ROW) return undefined;
  const head = buffer.subarray(0, readSync(file, buffer, 0, Math.min(length, buffer.length), start));
  if (!USER_MARKS.some((mark) => head.includes(mark)) || TOOL_MARKS.some((mark) => head.includes(mark)))
    return undefined;
  if (length <= buffer.length) return requestIn(parseJson(head.toString().trimStart()));
  // The collector would otherwise let the copies of several huge rows pile up.
  Bun.gc(true);
  const row = new ArrayBuffer(length);
  const source = Buffer.from(row).toString("utf8", 0, readSync(file, new Uint8Array(row), 0, length, start));
  row.transfer(0);
  return requestIn(parseJson(source.trimStart()));
}

/**
 * The user's first request and up to `latest` of the last, oldest first, each as `keep` returns it. The file is read
 * from both ends and only as far as needed, through buffers of a fixed size.
 */
export function readRequests<T>(path: string, latest: number, keep: (request: string) => T): T[] {
  const stats = statOf(path);
  if (!stats?.isFile()) return [];
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
    const keptBetween = (start: number, end: number): T[] => {
      const request = requestBetween(file, start, end, buffer);
      return request === undefined ? [] : [keep(request)];
    };
    const first: T[] = [];
    let firstEnd = -1;
    for (const end of rowEndsForwards(file, stats.size)) {
      first.push(...keptBetween(firstEnd + 1, end));
      firstEnd = end;
      if (first.length > 0) break;
    }
    const last: T[] = [];
    let rowEnd = stats.size;
    for (const end of rowEndsBackwards(file, stats.size, firstEnd)) {
      if (last.length === latest) break;
      last.unshift(...keptBetween(end + 1, rowEnd));
      rowEnd = end;
    }
    return [...first, ...last];
  } finally {
    closeSync(file);
  }
}
