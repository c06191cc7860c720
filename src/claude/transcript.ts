import { closeSync, openSync, readSync } from "node:fs";
import { statOf } from "../system/files.ts";
import { fitted, isRecord, parseJson, text } from "../system/shape.ts";

const BLOCK_BYTES = 1024 * 1024;
const LONGEST_ROW = 64 * BLOCK_BYTES;
const NEWLINE = 0x0a;

/** Inside a JSON string these quotes would be escaped, so a request that mentions the words does not match. */
const USER_MARKS = ['"user"', '"queued_command"'].map((mark) => Buffer.from(mark));
const TOOL_MARKS = ['"tool_result"', '"tool_use_id"'].map((mark) => Buffer.from(mark));

/** How the client starts text that it files under the user's name. */
const CLIENT_TEXT =
  /^\s*(?:<(?:task-notification|system-reminder|local-command-\w+|bash-(?:input|stdout|stderr)|ide_\w+)>|\[Request interrupted by user|Stop hook feedback:|This session is being continued from a previous conversation)/;
const CLIENT_COMMAND = /^\/(?:clear|compact|config|context|cost|effort|exit|fast|login|model|rename|resume|status)$/;

interface Span {
  readonly start: number;
  readonly length: number;
}

function mayHoldRequest(row: Buffer): boolean {
  return USER_MARKS.some((mark) => row.includes(mark)) && !TOOL_MARKS.some((mark) => row.includes(mark));
}

/** One pass through one buffer, decoding nothing. A row longer than the buffer is judged by its start. */
function candidateRows(file: number): Span[] {
  const buffer = Buffer.allocUnsafe(BLOCK_BYTES);
  const blockAt = (position: number): Buffer => buffer.subarray(0, readSync(file, buffer, 0, BLOCK_BYTES, position));
  const spans: Span[] = [];
  let position = 0;
  for (let block = blockAt(0); block.length > 0; block = blockAt(position)) {
    let from = 0;
    for (let end = block.indexOf(NEWLINE); end >= 0; end = block.indexOf(NEWLINE, from)) {
      if (mayHoldRequest(block.subarray(from, end))) spans.push({ start: position + from, length: end - from });
      from = end + 1;
    }
    position += from;
    if (from > 0) continue;
    const start = position;
    const wanted = mayHoldRequest(block);
    for (; block.length > 0 && !block.includes(NEWLINE); block = blockAt(position)) position += block.length;
    position += block.indexOf(NEWLINE) + 1;
    if (wanted && position - start <= LONGEST_ROW) spans.push({ start, length: position - start });
  }
  return spans;
}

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
    .flatMap((block) => (isRecord(block) && block.type === "text" ? (fitted(text, block.text) ?? []) : []))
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

function requestAt(file: number, { start, length }: Span): string | undefined {
  const row = Buffer.allocUnsafe(length);
  const source = row.toString("utf8", 0, readSync(file, row, 0, length, start));
  return requestIn(parseJson(source.trimStart()));
}

/** The user's first request and up to `latest` of the last, oldest first. Time is linear in the file, memory is not. */
export function readRequests(path: string, latest: number): string[] {
  if (!statOf(path)?.isFile()) return [];
  const file = openSync(path, "r");
  try {
    const rows = candidateRows(file);
    const take = (spans: Iterator<Span, undefined>, most: number): string[] => {
      const requests: string[] = [];
      while (requests.length < most) {
        const span = spans.next().value;
        if (!span) break;
        const request = requestAt(file, span);
        if (request !== undefined) requests.push(request);
      }
      return requests;
    };
    const forwards = rows.values();
    const first = take(forwards, 1);
    return [...first, ...take([...forwards].reverse().values(), latest).reverse()];
  } finally {
    closeSync(file);
  }
}
