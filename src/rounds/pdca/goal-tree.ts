import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { errorMessage } from "../../system/errors.ts";
import type { LineFinding } from "../ledger/ledger.ts";
import { isUnwritten, type Line } from "../markdown.ts";
import { sectionsTitled } from "../sections.ts";

export const GOAL_TREE_FILE = "GOAL_TREE.md";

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
