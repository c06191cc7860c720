// The marked block by which a kit loads its doctrine from CLAUDE.md.
import { join } from "node:path";
import type { Site } from "../site.ts";
import type { Kit } from "./kits.ts";

export function memoryFiles({ scope, root, folder }: Site): string[] {
  const folders = { user: [folder], project: [root, folder], local: [] }[scope];
  return folders.map((parent) => join(parent, "CLAUDE.md"));
}

/** The text without the kit's whole blocks. A marker with no partner stays, as the user's own lines may follow it. */
export function withoutBlocks({ memoryMarkers }: Kit, text: string): string {
  if (!memoryMarkers) return text;
  const [opener, closer] = memoryMarkers;
  const kept: string[] = [];
  let start: number | undefined;
  for (const line of text.split(/(?<=\n)/)) {
    if (line.startsWith(opener)) start = kept.length;
    kept.push(line);
    if (start === undefined || !line.startsWith(closer)) continue;
    kept.length = start;
    start = undefined;
  }
  return kept.join("");
}
