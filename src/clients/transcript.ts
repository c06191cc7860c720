// Clients keep a session's transcript as lines of JSON.
import { readTail } from "../system/files.ts";
import { parseJson } from "../system/shape.ts";
import type { ClientSession } from "./client.ts";
import { type Fields, fieldsOf } from "./payload.ts";

/** The row that is wanted is nearly always one of the last, but it may hold a megabyte of output. */
const TAIL_BYTES = [16 * 1024, 4 * 1024 * 1024];

/** The last row that holds each of some pieces of text. Only that one is parsed. */
export function lastRowWith(path: string | undefined, ...marks: string[]): Fields | undefined {
  for (const size of path ? TAIL_BYTES : []) {
    const rows = (readTail(path ?? "", size) ?? "").split("\n");
    const row = parseJson(rows.findLast((line) => marks.every((mark) => line.includes(mark))) ?? "");
    if (row !== undefined) return fieldsOf(row);
  }
  return undefined;
}

/** For a client of whose sessions fable knows only what its own hooks have recorded. */
export const UNKNOWN_SESSION: ClientSession = {
  requests: () => [],
  lastModel: () => undefined,
  lastAgentActivity: () => undefined,
  exportToShells: () => undefined,
};
