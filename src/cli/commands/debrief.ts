import { basename, resolve } from "node:path";
import { checkStates } from "../../checks/receipts/states.ts";
import { measureChange } from "../../memory/debrief/diffstat.ts";
import { readExplanation } from "../../memory/debrief/explanation.ts";
import { renderDebrief } from "../../memory/debrief/page.ts";
import { currentBranch } from "../../memory/working-tree.ts";
import { containedFablePath } from "../../project/fable-files.ts";
import { readLedger } from "../../rounds/ledger/file.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { readTextFile } from "../../system/files.ts";
import { writeWithFolders } from "../../system/new-folder.ts";
import { oneLine } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { openPrivacy, openProject, readStdin } from "../kit/inputs.ts";
import { print, talk } from "../kit/output.ts";

const DETAILS = `Writes one self-contained HTML file and prints its path. The diffstat, the cards and the results of checks are added for you. The explanation is Markdown, in which HTML stays text:

# Title
## Context
Any sections, with lists, tables and code.
## Quiz
### A question?
- [ ] A wrong option
- [x] The right option
Why it is right, shown after grading.`;

function readSource(file: string): string {
  const source = file === "-" ? readStdin("the explanation") : readTextFile(file)?.text;
  if (source === undefined) throw new Failure(`There is no file ${oneLine(file)}.`);
  return source;
}

function fileNameFor(topic: string): string {
  const words = topic.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["report"];
  return `debrief-${[...words.join("-")].slice(0, 60).join("")}.html`;
}

export default defineCommand({
  meta: {
    description: "Turn the explanation of a change into an HTML report with a quiz",
    details: DETAILS,
    examples: ["fable debrief notes.md", "fable debrief --topic queue --since v1.2.0 < notes.md"],
  },
  args: {
    file: { type: "positional", description: "The explanation; stdin if not given, or given as -", required: false },
    topic: {
      type: "string",
      valueHint: "WORD",
      description: "Names .fable/debrief-TOPIC.html; the title if not given",
    },
    since: {
      type: "string",
      valueHint: "REF",
      description: "Where the change began; else the branch's start, the uncommitted work or the last commit",
    },
    out: { type: "string", valueHint: "PATH", description: "Write the report to this .html file instead" },
  },
  async run({ args }) {
    if (args.out !== undefined && !/\.html?$/i.test(args.out)) throw new UsageError("--out must end in .html.");
    const source = readSource(args.file ?? "-");
    const { project, config } = await openProject();
    openPrivacy(config).require("The explanation", source);
    const explanation = readExplanation(source);
    const page = renderDebrief(explanation, {
      projectName: basename(project.root),
      branch: currentBranch(project),
      diffstat: measureChange(project, args.since),
      cards: readLedger(project).cards,
      checks: checkStates(project, config),
    });
    const path = args.out
      ? resolve(args.out)
      : containedFablePath(project, fileNameFor(args.topic ?? explanation.title));
    writeWithFolders(path, page);
    if (explanation.quiz.length === 0) talk.warn("The explanation has no `## Quiz`, so the report has none.");
    print(path);
    return 0;
  },
});
