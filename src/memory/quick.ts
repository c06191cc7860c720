import { mentionsInstructions } from "../clients/files.ts";
import { holdsAny } from "../system/characters.ts";

/** Whether a path or a command line may name a memory file. The quick path asks too, so it uses no regular expression. */
export function mayNameMemory(text: string): boolean {
  return holdsAny(text.toLowerCase(), "memory", ".fable") || mentionsInstructions(text);
}
