import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineStream, type Journal } from "../../project/state/journal.ts";
import { digest } from "../../system/digest.ts";
import { makePrivateDirectory } from "../../system/files.ts";
import { type Infer, object, optional, text } from "../../system/shape.ts";

/** `text` is the whole request, unless `file` names where in the session's folder the whole is kept. */
export const requestShape = object({ text, file: optional(text) });
/** `at` is absent for one that only the transcript knows. */
export type Request = Infer<typeof requestShape> & { readonly at?: number };

export const typedRequests = defineStream("requests", requestShape);

const MOST_INLINE = 10_000;
const GAP = "\n[… cut …]\n";

/** Keeps both ends, because the instruction often follows a pasted log. Never splits a character. */
export function abridge(whole: string, limit: number): string {
  if (whole.length <= limit) return whole;
  const room = Math.max(0, limit - GAP.length);
  const tail = Math.floor(room / 3);
  const start = whole.slice(0, room - tail).replace(/[\uD800-\uDBFF]$/, "");
  return `${start}${GAP}${whole.slice(whole.length - tail).replace(/^[\uDC00-\uDFFF]/, "")}`;
}

/** A request too long for any reply goes to a file of its own, which keeps the journal small. */
export function keepRequest(journal: Journal, whole: string): Request {
  if (whole.length <= MOST_INLINE) return { text: whole };
  const file = `request-${digest(whole)}.txt`;
  try {
    writeFileSync(join(makePrivateDirectory(journal.directory), file), whole, { mode: 0o600 });
  } catch {
    // The file is missed when it is needed, and the transcript is named instead.
  }
  // Copied, because a slice would keep all of the request in memory.
  return { text: Buffer.from(abridge(whole, MOST_INLINE)).toString(), file };
}
