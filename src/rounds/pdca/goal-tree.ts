import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { errorMessage } from "../../system/errors.ts";
import type { LineFinding } from "../ledger/ledger.ts";
import { isUnwritten, type Line, readMarkdown } from "../markdown.ts";

export const GOAL_TREE_FILE = "GOAL_TREE.md";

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
function sectionsTitled(source: string, wanted: RegExp): Section[] {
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

/** "Goal tree" alone is the document's title, which covers all four. */
const PARTS: Readonly<Record<string, RegExp>> = {
  Objectives: /objective|\bgoals?\b(?![ _-]?tree)|目标树|^目标\s*$/i,
  Targets: /target|baseline|metric|基线|指标/i,
  Dependencies: /dependenc|depends|prerequisite|依赖/i,
  "Sign-off": /sign(?:ed)?[ _-]?off|approv|签字|签署|签核|批准|确认/i,
};

const TABLE_RULE = /^[\s|:]*-[\s|:-]*$/;

/** Not a table's header, an unticked box, an empty `Label:` or a stand-in for what is still to be written. */
function saysSomething({ text }: Line, below: Line | undefined, part: string): boolean {
  if (text.includes("|") && TABLE_RULE.test(below?.text ?? "")) return false;
  if (part === "Sign-off" && /\[ ?\]/.test(text)) return false;
  const content = text.replace(/^\s*(?:[-*+]|\d+[.)])\s*(?:\[.?\])?/, "").replace(/^[^:：]{0,40}[:：]/, "");
  return !isUnwritten(content);
}

export function readGoalTree(source: string): LineFinding[] {
  return Object.entries(PARTS).flatMap(([part, title]): LineFinding[] => {
    const sections = sectionsTitled(source, title);
    const [first] = sections;
    if (!first) return [{ line: 1, message: `there is no "${part}" section` }];
    const filled = sections.some(({ body }) => body.some((line, index) => saysSomething(line, body[index + 1], part)));
    return filled ? [] : [{ line: first.line, message: `"${part}" is not filled in` }];
  });
}

/** What keeps the project's goal tree from counting as a plan. */
export function goalTreeFindings(project: Project): LineFinding[] {
  try {
    const file = readFableFile(project, GOAL_TREE_FILE);
    if (file) return readGoalTree(file.text);
  } catch (error) {
    return [{ line: 1, message: errorMessage(error) }];
  }
  const parts = Object.keys(PARTS).join(", ");
  return [
    { line: 1, message: `the file is missing; it needs the sections ${parts} (\`fable init --pdca\` writes them)` },
  ];
}
