import { readFileSync } from "node:fs";
import { isRecord, parseJson } from "../../src/system/shape.ts";

/** A shell command of a real session. It is only ever shown to a hook, never run. */
export interface RealCommand {
  readonly command: string;
  /** The folder in which its session began. */
  readonly project: string;
  readonly output: string;
  readonly failed: boolean;
  /** Its turn had already edited a file, which makes a script count as a check. */
  readonly afterEdit: boolean;
}

type Fields = Record<string, unknown>;

function blocksOf(content: unknown): Fields[] {
  return Array.isArray(content) ? content.filter(isRecord) : [{ type: "text", text: content }];
}

function commandsOf(transcript: string): RealCommand[] {
  const commands: RealCommand[] = [];
  const waiting = new Map<unknown, string>();
  let project: string | undefined;
  let afterEdit = false;
  for (const line of transcript.split("\n")) {
    const row = parseJson(line);
    if (!isRecord(row) || !isRecord(row.message) || typeof row.cwd !== "string") continue;
    project ??= row.cwd;
    for (const { type, id, name, input, tool_use_id, content, is_error } of blocksOf(row.message.content)) {
      if (type === "text" && row.type === "user" && !row.isMeta) afterEdit = false;
      if (name === "Edit" || name === "Write" || name === "MultiEdit") afterEdit = true;
      if (name === "Bash" && isRecord(input) && typeof input.command === "string") waiting.set(id, input.command);
      const command = waiting.get(tool_use_id);
      if (command === undefined) continue;
      const output = blocksOf(content).map(({ text }) => text ?? "");
      commands.push({ command, project, output: output.join("\n"), failed: is_error === true, afterEdit });
      waiting.delete(tool_use_id);
    }
  }
  return commands;
}

/** At most `count` of the commands in a folder of Claude Code transcripts, evenly spaced, and the same ones every time. */
export function sampleCommands(folder: string, count: number): RealCommand[] {
  const files = [...new Bun.Glob("**/*.jsonl").scanSync({ cwd: folder, absolute: true })].sort();
  const all = files.flatMap((file) => commandsOf(readFileSync(file, "utf8")));
  if (all.length === 0) throw new Error(`No transcript in ${folder} holds a shell command.`);
  const step = Math.max(1, all.length / count);
  return all.filter((_, at) => at % step < 1);
}
