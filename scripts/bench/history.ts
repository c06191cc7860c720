import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "./scratch.ts";

const SAMPLE_EVENTS = 100;
export const ONLY_REQUEST = "Rewrite the importer.";

/** Tool output with a single request in the middle, so that a reader from either end gets no help. */
export function writeTranscript(scratch: Scratch, session: string, megabytes: number): void {
  const row = (type: string, content: unknown): string =>
    `${JSON.stringify({ type, message: { role: type, content } })}\n`;
  const call = row("assistant", [{ type: "tool_use", id: "t", name: "Bash", input: { command: "cat build.log" } }]);
  const result = row("user", [{ type: "tool_result", tool_use_id: "t", content: "a line of output\n".repeat(550) }]);
  const work = (call + result).repeat(Math.ceil(1e6 / (call + result).length));
  const path = join(scratch.home, `${session}.jsonl`);
  writeFileSync(path, "");
  for (let part = 0; part < megabytes; part++)
    appendFileSync(path, part === megabytes / 2 ? row("user", ONLY_REQUEST) + work : work);
}

/** Plays a hundred real events, then repeats the records that they left until the journal holds `events`. */
export function growJournal(scratch: Scratch, hook: readonly string[], session: string, events: number): void {
  const calls = Object.values(scratch.ordinaryCalls());
  for (let played = 0; played < SAMPLE_EVENTS; played++) scratch.run(hook, calls[played % calls.length]?.(session));
  const folder = join(scratch.home, ".local", "state", "fable", "sessions", session);
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".jsonl"))) {
    writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").repeat(events / SAMPLE_EVENTS));
  }
}
