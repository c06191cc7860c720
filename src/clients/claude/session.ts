import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { safeFileName } from "../../system/file-names.ts";
import { readTail, statOf } from "../../system/files.ts";
import { object, parseJson, text } from "../../system/shape.ts";
import { shellQuote } from "../../system/shell.ts";
import type { ClientSession } from "../client.ts";
import { readRequests } from "./transcript.ts";

const TAIL_BYTES = 512 * 1024;
const modelRow = object({ message: object({ model: text }) });

export const session: ClientSession = {
  requests: readRequests,

  missingDoctrine: async (cwd, isPlugin) => (await import("./doctrine.ts")).missingDoctrine(cwd, isPlugin),

  // The client's own messages name the model `<synthetic>`.
  lastModel(transcriptPath) {
    const rows = (readTail(transcriptPath, TAIL_BYTES) ?? "").split("\n").map(parseJson).filter(modelRow.fits);
    return rows.map(({ message }) => message.model).findLast((model) => !model.startsWith("<"));
  },

  // A subagent writes a transcript of its own, beside the session's.
  lastAgentActivity(transcriptPath, agentId) {
    const folder = join(transcriptPath.replace(/\.jsonl$/, ""), "subagents");
    return statOf(join(folder, `agent-${safeFileName(agentId)}.jsonl`))?.mtimeMs;
  },

  // Unlike a prefix on each command, the client's file leaves what permission rules match as it is.
  exportToShells(variables) {
    const path = process.env.CLAUDE_ENV_FILE;
    if (!path) return;
    const lines = Object.entries(variables).map(([name, value]) =>
      value === undefined ? `unset ${name}` : `export ${name}=${shellQuote(value)}`,
    );
    // Another hook may have left the file without a final line end.
    appendFileSync(path, `\n${lines.join("\n")}\n`);
  },
};
