import type { PlainCall } from "../shell/plain/calls.ts";
import { replaceRuns } from "../system/characters.ts";
import { quickDigest } from "../system/digest.ts";

/** Names a command without its wrappers and redirections, so that nothing of its text needs storing. */
export function commandKey({ program, args, pipedFrom }: PlainCall): string {
  let spelling = program;
  for (const { text } of args) spelling += ` ${text}`;
  return quickDigest(`${pipedFrom ? commandKey(pipedFrom) : ""}|${spelling}`);
}

export function lineKey(line: string): string {
  return quickDigest(replaceRuns(line, (character) => character <= " ", " ").trim());
}
