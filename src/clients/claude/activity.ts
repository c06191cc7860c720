import { join } from "node:path";
import { safeFileName } from "../../system/file-names.ts";
import { readTail, statOf } from "../../system/files.ts";
import { object, parseJson, text } from "../../system/shape.ts";

const TAIL_BYTES = 512 * 1024;
const modelRow = object({ message: object({ model: text }) });

/** The model of the latest reply in a session's transcript. The client's own messages name `<synthetic>`. */
export function lastReplyModel(transcriptPath: string): string | undefined {
  const rows = (readTail(transcriptPath, TAIL_BYTES) ?? "").split("\n").map(parseJson).filter(modelRow.fits);
  return rows.map(({ message }) => message.model).findLast((model) => !model.startsWith("<"));
}

/** When a subagent last wrote to its own transcript, which lies beside the session's. */
export function lastAgentActivity(transcriptPath: string, agentId: string): number | undefined {
  const folder = join(transcriptPath.replace(/\.jsonl$/, ""), "subagents");
  return statOf(join(folder, `agent-${safeFileName(agentId)}.jsonl`))?.mtimeMs;
}
