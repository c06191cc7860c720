import { Failure } from "../../system/errors.ts";
import { oneLine, printable } from "../../system/wording.ts";
import { type Section, splitSections } from "../sections.ts";

export interface Question {
  readonly question: string;
  /** Markdown between the question and its options, such as a piece of code. */
  readonly setting: string;
  readonly options: readonly { readonly text: string; readonly right: boolean }[];
  /** Markdown that is shown after grading. */
  readonly why: string;
}

export interface Explanation {
  readonly title: string;
  readonly markdown: string;
  readonly quiz: readonly Question[];
}

const OPTION = /^(?:[-*+]|\d+[.)])[^\S\n]+\[([\sxX]?)\][^\S\n]+(\S.*(?:\n +\S.*)*)/gm;

function readQuestion({ heading, body, line }: Section): Question {
  const found = [...body.matchAll(OPTION)];
  const options = found.map(([, mark = "", text = ""]) => ({ text: text.trimEnd(), right: /x/i.test(mark) }));
  if (options.length < 2 || !options.some(({ right }) => right)) {
    throw new Failure(
      `Line ${line}: the question "${oneLine(heading, 60)}" needs two options or more: \`- [x] right\` and \`- [ ] wrong\`.`,
    );
  }
  const start = found[0]?.index ?? 0;
  return { question: heading, setting: body.slice(0, start), options, why: body.slice(start).replace(OPTION, "") };
}

/** Markdown with a `# Title`, any sections, and a `## Quiz` whose `###` headings are the questions. */
export function readExplanation(source: string): Explanation {
  const sections = splitSections(printable(source.replaceAll("\r\n", "\n").replaceAll("\r", "\n")), 3);
  const title = sections.find(({ level }) => level === 1);
  if (!title?.heading)
    throw new Failure("The explanation needs a first line such as `# Title`. See `fable debrief --help`.");
  const parts: string[] = [];
  const quiz: Question[] = [];
  let quizHeading: Section | undefined;
  let inQuiz = false;
  for (const section of sections) {
    const { level, heading, body } = section;
    if (level < 3) inQuiz = section !== title && /^(?:quiz|测验)(?:$|[:：])/i.test(heading);
    if (inQuiz && level < 3) quizHeading = section;
    if (inQuiz && level === 3) quiz.push(readQuestion(section));
    else if (inQuiz || section === title || level === 0) parts.push(body);
    else parts.push(`${"#".repeat(Math.max(level, 2))} ${heading}`, body);
  }
  // Options that belong to no question would be shown with their answers ticked.
  if (quizHeading && (quiz.length === 0 || quizHeading.body.search(OPTION) >= 0)) {
    throw new Failure(
      `Line ${quizHeading.line}: each question of the quiz needs a heading, as in \`### Why a queue?\`.`,
    );
  }
  return { title: title.heading, markdown: parts.join("\n\n"), quiz };
}
