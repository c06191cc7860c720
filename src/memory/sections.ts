import { splitLines } from "../system/encoding.ts";

export interface Section {
  /** The number of `#` signs; 0 for the text before the first heading. */
  readonly level: number;
  readonly heading: string;
  readonly body: string;
  /** Where it starts, counting from 1. */
  readonly line: number;
}

/** Blanks closed code fences and comments, line for line. An unclosed one must not hide the rest of the file. */
function withoutQuotedLines(lines: readonly string[]): string[] {
  const visible = [...lines];
  const neverClosed = new Set<string>();
  for (let start = 0; start < lines.length; start++) {
    const opening = /^(?:`{3,}(?!.*`)|~{3,}|<!--(?!.*-->))/.exec(lines[start] ?? "")?.[0];
    if (!opening || neverClosed.has(opening)) continue;
    const closes = (line: string): boolean => (opening === "<!--" ? line.includes("-->") : line.startsWith(opening));
    let end = start + 1;
    while (end < lines.length && !closes(lines[end] ?? "")) end++;
    if (end === lines.length) neverClosed.add(opening);
    else {
      visible.fill("", start, end + 1);
      start = end;
    }
  }
  return visible;
}

/** Markdown split at its headings, down to level `deepest`. */
export function splitSections(markdown: string, deepest = 6): Section[] {
  const lines = splitLines(markdown);
  const starts = [{ level: 0, heading: "", index: -1 }];
  for (const [index, line] of withoutQuotedLines(lines).entries()) {
    const level = /^ ?(#+)\s/.exec(line)?.[1]?.length;
    if (level && level <= deepest) starts.push({ level, heading: line.trim().slice(level).trim(), index });
  }
  return starts
    .map(({ level, heading, index }, position) => {
      const body = lines.slice(index + 1, starts[position + 1]?.index).join("\n");
      return { level, heading, body: body.replace(/^\s*\n/, "").trimEnd(), line: Math.max(index, 0) + 1 };
    })
    .filter(({ level, body }) => level > 0 || body !== "");
}

/** A list item whose further lines are indented, so that no supplied text can start a heading or an entry. */
export function bullet(text: string): string {
  return `- ${splitLines(text.trim()).join("\n  ")}`;
}
