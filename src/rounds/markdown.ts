export interface Line {
  /** Counts from 1. */
  readonly number: number;
  /** Where the line starts in the whole text. */
  readonly offset: number;
  /** Without its line end. HTML comments are blanked out, so columns stay as they are in the file. */
  readonly text: string;
  /** Part of a code fence. */
  readonly fenced: boolean;
}

export interface Markdown {
  readonly lines: readonly Line[];
  /** A fence or comment that swallows the rest of the file. */
  readonly unclosed: { readonly what: "code fence" | "comment"; readonly line: Line } | undefined;
}

/** Stands in for each character of a code span. It is neither a letter, a blank nor punctuation. */
export const MASK = "\uE000";

/** A span that would swallow a card's next field was opened by a stray backtick, unless it is itself a field's value. */
function isStrayOpener(line: string, opener: number, closer: number): boolean {
  const isValue = /(?:acceptance|evidence): $/.test(line.slice(Math.max(0, opener - 12), opener));
  return !isValue && / -- (?:acceptance|evidence|deferred): /.test(line.slice(opener, closer));
}

/** The line with its code spans masked, backticks included, so that nothing in a command is read as markup. */
export function maskCodeSpans(line: string): string {
  if (!line.includes("`")) return line;
  const runs = [...line.matchAll(/`+/g)];
  const nextOfLength = new Map<number, number>();
  const closers: (number | undefined)[] = [];
  for (const run of runs.toReversed()) {
    closers.push(nextOfLength.get(run[0].length));
    nextOfLength.set(run[0].length, run.index);
  }
  let masked = "";
  for (const run of runs) {
    const closer = closers.pop();
    if (closer === undefined || run.index < masked.length || line[run.index - 1] === "\\") continue;
    if (isStrayOpener(line, run.index, closer)) continue;
    masked += line.slice(masked.length, run.index) + MASK.repeat(closer + run[0].length - run.index);
  }
  return masked + line.slice(masked.length);
}

/** Text as a code span, whatever backticks it holds. */
export function codeSpan(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${code} ${fence}` : `${fence}${code}${fence}`;
}

/** The code span that the text starts with, and what follows it. */
export function leadingCode(text: string): { code: string; rest: string } | undefined {
  if (!text.startsWith("`")) return undefined;
  const [opener, ...runs] = text.matchAll(/`+/g);
  const length = opener?.[0].length ?? 0;
  const closer = runs.find((run) => run[0].length === length);
  return closer && { code: text.slice(length, closer.index).trim(), rest: text.slice(closer.index + length) };
}

/** Nothing is left of it once its `<placeholders>` are taken out. An `<https://…>` link is no placeholder. */
export function isPlaceholder(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text.replace(/<(?![a-z]+:\/\/)[^<>]*>/g, ""));
}

const STAND_IN =
  /\b(?:TODO|TBD|TBC|FIXME|pending|later|to (?:be (?:added|done|filled in)|come|follow)|YYYY-MM-DD)\b|待定|待填|待补充/gi;

/** Only placeholders, or words such as "TBD" that stand in for what is still to be written. */
export function isUnwritten(text: string): boolean {
  return isPlaceholder(text.replace(STAND_IN, ""));
}

/** In the middle of a line, `<!--` is only a comment if it ends before the next comment, list item or paragraph. */
function commentEnd(source: string, start: number, startsLine: boolean): number | undefined {
  const marker = startsLine ? /-->/g : /-->|<!--|\n[ \t]*(?:[-*+] |\d+[.)] |\r?\n)/g;
  marker.lastIndex = start + 2;
  const found = marker.exec(source);
  if (found?.[0] === "-->") return marker.lastIndex;
  return startsLine ? Number.POSITIVE_INFINITY : undefined;
}

/** Blanks the line's comments. Returns it with the offset at which the last of them ends. */
function blankComments(source: string, raw: string, offset: number, hiddenUntil: number): [string, number] {
  const blankTo = (end: number, from: number): string => " ".repeat(Math.max(0, Math.min(end, raw.length) - from));
  let until = hiddenUntil;
  let text = blankTo(until - offset, 0);
  if (!raw.includes("<!--")) return [text + raw.slice(text.length), until];
  const firstColumn = raw.search(/\S/);
  for (const { index } of maskCodeSpans(raw).matchAll(/(?<!\\)<!--/g)) {
    const end = index < text.length ? undefined : commentEnd(source, offset + index, index === firstColumn);
    if (end === undefined) continue;
    until = end;
    text += raw.slice(text.length, index) + blankTo(end - offset, index);
  }
  return [text + raw.slice(text.length), until];
}

/** Splits Markdown into lines and tells what is content from what is only an example or a comment. */
export function readMarkdown(source: string): Markdown {
  const lines: Line[] = [];
  let fence: { readonly marker: string; readonly line: Line } | undefined;
  let endlessComment: Line | undefined;
  let hiddenUntil = 0;
  for (const match of source.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    if (match[0] === "") break;
    const raw = match[1] ?? "";
    const place = { number: lines.length + 1, offset: match.index };
    const marker = match.index < hiddenUntil ? undefined : /^\s*(`{3,}(?!`)(?!.*`)|~{3,})/.exec(raw)?.[1];
    if (fence || marker) {
      const line = { ...place, text: raw, fenced: true };
      lines.push(line);
      if (!fence) fence = { marker: marker ?? "", line };
      else if (marker === raw.trim() && marker.startsWith(fence.marker)) fence = undefined;
      continue;
    }
    const [text, until] = blankComments(source, raw, match.index, hiddenUntil);
    hiddenUntil = until;
    const line = { ...place, text, fenced: false };
    lines.push(line);
    if (until === Number.POSITIVE_INFINITY) endlessComment ??= line;
  }
  if (fence) return { lines, unclosed: { what: "code fence", line: fence.line } };
  return { lines, unclosed: endlessComment && { what: "comment", line: endlessComment } };
}
