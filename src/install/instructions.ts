// The doctrine as a marked block at the end of a file of the user's, such as AGENTS.md.
import { plainDoctrine } from "../clients/plain-prompts.ts";
import { unformatted, wordsOf } from "../project/layout.ts";
import { lineEndOf } from "../system/encoding.ts";
import { readTextFile } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { type Change, textChanges } from "./changes.ts";
import { readManifest } from "./manifest.ts";
import { allSites, hasManifest, type Site } from "./site.ts";

const NEW_FILE_NOTE = ", which made this file";
const BLOCK = /^<!-- fable:begin (?:(?!<!-- fable:).)*<!-- fable:end -->(?:\r\n|\r|\n|$)/ms;

function blockFor(isNewFile: boolean, lineEnd: string): string {
  const opener = `<!-- fable:begin (rewritten by \`fable install\`${isNewFile ? NEW_FILE_NOTE : ""}) -->`;
  return `${opener}\n\n${unformatted(plainDoctrine())}\n<!-- fable:end -->\n`.replaceAll("\n", lineEnd);
}

export function withBlock(text: string | undefined, newLineEnd = "\n"): string {
  const lineEnd = text ? lineEndOf(text) : newLineEnd;
  if (!text) return blockFor(text === undefined, lineEnd);
  if (!BLOCK.test(text)) return text + lineEnd + blockFor(false, lineEnd);
  return text.replace(BLOCK, (old) => {
    const block = blockFor(old.includes(NEW_FILE_NOTE), lineEndOf(old));
    return wordsOf(block) === wordsOf(old) ? old : block;
  });
}

/** Undefined for a file that the install made and that holds nothing else. */
export function withoutBlock(text: string | undefined): string | undefined {
  const found = BLOCK.exec(text ?? "");
  if (text === undefined || !found) return text;
  const [head, tail] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const lineEnd = lineEndOf(found[0]);
  // The line end in front was ours, unless it is now all that parts the user's lines.
  const isOurs = head.endsWith(tail ? lineEnd + lineEnd : lineEnd);
  const rest = (isOurs ? head.slice(0, -lineEnd.length) : head) + tail;
  return rest === "" && found[0].includes(NEW_FILE_NOTE) ? undefined : rest;
}

export function blockChanges({ instructionsPath: path, layout }: Site): Change[] {
  if (!path) return [];
  const content = readTextFile(path);
  return textChanges({ path, content }, withBlock(content?.text, layout.lineEnd));
}

/** Clients can share a file, by its name or through a link. The last of them to go takes the block out. */
export function blockRemoval(site: Site): Change[] {
  const path = site.instructionsPath;
  if (!path) return [];
  const sharesIt = (other: Site): boolean =>
    other.manifestPath !== site.manifestPath &&
    other.instructionsPath !== undefined &&
    realPath(other.instructionsPath) === realPath(path) &&
    hasManifest(other) &&
    !readManifest(other)?.hooksOnly;
  if (allSites(site.root).some(sharesIt)) return [];
  const content = readTextFile(path);
  return textChanges({ path, content }, withoutBlock(content?.text));
}
