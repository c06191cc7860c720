import { basename } from "node:path";
import type { HookEvent } from "../../clients/event.ts";
import type { Project } from "../../project/project.ts";
import type { Handlers } from "../../project/rule.ts";
import { advise, block, notify, type Verdict } from "../../project/verdict.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { PRIVACY_ADVICE, Privacy } from "../privacy.ts";
import { isMemoryFile } from "./scope.ts";

const LONG_LINE_BYTES = 400;

/** A file's text now and as a call would leave it, both with plain line ends. */
interface Proposal {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  /** `after` holds what is added, but not what is removed. */
  readonly partial?: boolean;
}

function currentText(path: string): string {
  return statOf(path)?.isFile() ? (readTextFile(path)?.text ?? "").replaceAll("\r\n", "\n") : "";
}

/** The client's tags, a row of its transcript file, or a speaker's turn. */
const TRANSCRIPT_MARK =
  /<\/?(?:\w+:)?(?:system-reminder|task-notification|(?:task|tool-use)-id|function_(?:calls|results)|invoke name=|tool_(?:use|result|call)|command-(?:name|message|args)|local-command-\w+|bash-(?:input|stdout|stderr))|"(?:parentUuid|tool_use_id)": ?["n]|^(?:Human|User): .*\n+Assistant: /gm;

/** A tag in backticks is a note about the tag. */
function transcriptMarks(text: string): number {
  return text.replace(/`[^`\n]{1,60}`/g, "").match(TRANSCRIPT_MARK)?.length ?? 0;
}

function longLines(text: string): number {
  return text.split("\n").filter((line) => Buffer.byteLength(line) >= LONG_LINE_BYTES).length;
}

/** MEMORY.md is an index that every session pays for. */
function judgeIndex({ before, after, partial }: Proposal, maxBytes: number): Verdict[] {
  const verdicts: Verdict[] = [];
  const bytes = Buffer.byteLength(after);
  if (transcriptMarks(after) > transcriptMarks(before)) {
    const message = "This pastes a transcript into MEMORY.md. Write what it taught you, in a line of your own.";
    verdicts.push(block(message, "memory-transcript"));
  }
  if (!partial && bytes > maxBytes && bytes > Buffer.byteLength(before)) {
    const message = `MEMORY.md would grow to ${bytes} bytes, past its budget of ${maxBytes}. Prune stale lines first, or move detail to a file of its own and link it.`;
    verdicts.push(block(message, "memory-budget"));
  }
  if (verdicts.length === 0 && longLines(after) > longLines(before)) {
    const message = `This adds a line of ${LONG_LINE_BYTES} bytes or more to MEMORY.md. Keep it an index: a short line, with the detail in a linked file.`;
    verdicts.push(advise(message, "memory-long-line"));
  }
  return verdicts;
}

function judgePrivacy({ path, before, after }: Proposal, privacy: Privacy): Verdict[] {
  // These two are where the private patterns are declared.
  const credentialsOnly = /^(config\.jsonc|privacy\.toml)$/.test(basename(path));
  const found = privacy.addedIn(after, before, credentialsOnly);
  if (!found) return [];
  const message = `${basename(path)} would hold ${found}. Memory is loaded into later sessions and often committed. ${PRIVACY_ADVICE}`;
  return [block(message, "memory-privacy")];
}

async function proposals(event: HookEvent<"PreToolUse">, project: Project): Promise<Proposal[]> {
  if (event.action.kind === "edit") {
    const files = event.action.files.filter(({ path }) => isMemoryFile(path, project));
    return files.map(({ path, proposed }) => ({ path, ...proposed(currentText(path)) }));
  }
  if (event.action.kind !== "shell") return [];
  const writes = await (await import("../../programs/writes.ts")).shellWrites(event.action, event.cwd);
  return writes.flatMap(({ path, content, appends, isScripted }) => {
    if (!content?.trim() || !isMemoryFile(path, project)) return [];
    const before = currentText(path);
    return { path, before, after: appends ? before + content : content, partial: isScripted };
  });
}

export default {
  async PreToolUse(event, { project, config, journal }) {
    const privacy = new Privacy(config);
    const verdicts = (await proposals(event, project)).flatMap((proposal) => [
      ...judgePrivacy(proposal, privacy),
      ...(/^memory\.md$/i.test(basename(proposal.path)) ? judgeIndex(proposal, config.memory.maxBytes) : []),
    ]);
    return privacy.problem && journal.firstTime(privacy.problem) ? [...verdicts, notify(privacy.problem)] : verdicts;
  },
} satisfies Handlers;
