import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { HookEvent } from "../../clients/event.ts";
import { recordError } from "../../project/state/incidents.ts";
import { defineStream, type Journal } from "../../project/state/journal.ts";
import { beginnings } from "../../project/state/streams.ts";
import { makePrivateDirectory } from "../../system/files.ts";
import { listOf, object } from "../../system/shape.ts";
import { keepRequest, type Request, requestShape, typedRequests } from "./requests.ts";

const LATEST_FROM_TRANSCRIPT = 100;

/** What the transcript gave, for a session that fable met midway. */
const recoveredRequests = defineStream("recovered-requests", object({ requests: listOf(requestShape) }));

async function fromTranscript(journal: Journal, { client, transcriptPath: path }: HookEvent): Promise<Request[]> {
  try {
    const session = await client.session();
    const requests = path ? session.requests(path, LATEST_FROM_TRANSCRIPT, (whole) => keepRequest(journal, whole)) : [];
    if (requests.length > 0) {
      journal.append(recoveredRequests, { requests });
      return requests;
    }
  } catch (error) {
    recordError("compaction", error);
  }
  return journal.last(recoveredRequests)?.requests ?? [];
}

/** The conversation's requests, oldest first. What only the transcript knows is saved to the journal on the way. */
export async function gatherRequests(journal: Journal, event: HookEvent): Promise<Request[]> {
  const beginning = journal.last(beginnings);
  const typed = journal.since(typedRequests, beginning?.at ?? 0);
  if (beginning && (typed.length > 0 || beginning.source === "clear")) return typed;
  const [first, ...later] = await fromTranscript(journal, event);
  if (!first) return typed;
  const same = (a: Request, b: Request): boolean => a.text.trim() === b.text.trim();
  const [firstTyped] = typed;
  const earlier = later.filter((request) => !typed.some((other) => same(request, other)));
  return [first, ...earlier, ...(firstTyped && same(first, firstTyped) ? typed.slice(1) : typed)];
}

/** Writes every request whole into one file and returns its path, or undefined if the state folder cannot take it. */
export function writeRequestFile(journal: Journal, requests: readonly Request[]): string | undefined {
  try {
    const folder = makePrivateDirectory(journal.directory);
    const path = join(folder, "requests.md");
    writeFileSync(path, "", { mode: 0o600 });
    for (const [index, { text, file }] of requests.entries()) {
      appendFileSync(path, `${index > 0 ? "\n\n" : ""}# Request ${index + 1}\n\n`);
      appendFileSync(path, file ? readFileSync(join(folder, basename(file))) : text);
    }
    return path;
  } catch {
    return undefined;
  }
}
