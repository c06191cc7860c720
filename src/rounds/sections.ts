import { type Line, readMarkdown } from "./markdown.ts";

interface Section {
  readonly line: number;
  /** What stands below the title, subsections included, without blanks and comments. */
  readonly body: readonly Line[];
}

/** Deeper than any `#` heading. */
const LABEL_LEVEL = 7;

interface Title {
  readonly title: string;
  readonly level: number;
  /** What follows a label on its own line. */
  readonly rest: string;
}

function readTitle({ text, fenced }: Line, below: Line | undefined): Title | undefined {
  if (fenced) return undefined;
  const heading = /^ {0,3}(#{1,6})\s*(.*)/.exec(text);
  if (heading) {
    const [title = "", ...rest] = (heading[2] ?? "").split(/[:：]/);
    return { title, level: heading[1]?.length ?? 1, rest: rest.join(":") };
  }
  const underline = /^\p{L}/u.test(text) ? /^(?:={3,}|-{3,})\s*$/.exec(below?.text ?? "")?.[0] : undefined;
  if (underline) return { title: text, level: underline.startsWith("=") ? 1 : 2, rest: "" };
  const label = /^(?:\*\*([^*]{1,40})\*\*[:：]?|([\p{L} -]{1,30})[:：])(.*)/u.exec(text);
  return label ? { title: label[1] ?? label[2] ?? "", level: LABEL_LEVEL, rest: label[3] ?? "" } : undefined;
}

/** The sections of a document whose title matches: under a heading of either kind, a bold label or a `Label:`. */
export function sectionsTitled(source: string, wanted: RegExp): Section[] {
  const { lines } = readMarkdown(source);
  const titles = lines.map((line, index) => readTitle(line, lines[index + 1]));
  return lines.flatMap((line, index): Section[] => {
    const own = titles[index];
    if (!own || !wanted.test(own.title)) return [];
    const end = titles.findIndex((other, at) => at > index && other !== undefined && other.level <= own.level);
    const body = [{ ...line, text: own.rest }, ...lines.slice(index + 1, end < 0 ? undefined : end)];
    return [{ line: line.number, body: body.filter(({ text }) => text.trim() !== "") }];
  });
}
