import { FableFolder } from "../../memory/fable-folder.ts";
import { appendEntry, formatEntry, JOURNALS, type NewEntry } from "../../memory/journals/entries.ts";
import { localDate } from "../../system/clock.ts";
import { UsageError } from "../../system/errors.ts";
import { oneLine } from "../../system/wording.ts";
import { defineCommand, defineGroup } from "../kit/command.ts";
import { openPrivacy, openProject } from "../kit/inputs.ts";
import { print } from "../kit/output.ts";

const STATUSES = ["CONFIRMED", "UNCERTAIN", "REFUTED"];

function field(description: string): { type: "string"; valueHint: string; description: string } {
  return { type: "string", valueHint: "TEXT", description };
}

const note = field("Anything else worth keeping");
const title = { type: "positional", description: "One line, in the words that you would later search for" } as const;
const details = "Only the title is required. Text with a credential or a private pattern is refused.";

async function remember(entry: NewEntry): Promise<number> {
  if (!oneLine(entry.title)) throw new UsageError("TITLE is empty.");
  const { project, config } = await openProject();
  const text = formatEntry(entry, localDate(Date.now()));
  openPrivacy(config).require("The entry", text);
  appendEntry(project, entry.kind, text);
  print(`Added to ${new FableFolder(project).shown(JOURNALS[entry.kind].file)}.`);
  return 0;
}

const decision = defineCommand({
  meta: {
    description: "Add a choice and its reason to .fable/DECISIONS.md",
    details,
    examples: ['fable remember decision "Queue in Postgres" --over "Redis" --because "One service fewer to run"'],
  },
  args: { title, chose: field("What was chosen"), over: field("What was turned down"), because: field("Why"), note },
  run: ({ args }) =>
    remember({
      kind: "decision",
      title: args.title,
      fields: { Chose: args.chose, Over: args.over, Because: args.because, Note: args.note },
    }),
});

const lesson = defineCommand({
  meta: {
    description: "Add a trap and the way around it to .fable/LESSONS.md",
    details,
    examples: ['fable remember lesson "Tests hang on CI" --truth "The pool stays open" --move "Close it in afterAll"'],
  },
  args: {
    title,
    symptom: field("What you saw"),
    trap: field("The tempting, wrong reading"),
    truth: field("The real cause"),
    move: field("What to do next time"),
    note,
  },
  run: ({ args }) =>
    remember({
      kind: "lesson",
      title: args.title,
      fields: { Symptom: args.symptom, Trap: args.trap, Truth: args.truth, Move: args.move, Note: args.note },
    }),
});

const insight = defineCommand({
  meta: {
    description: "Add a finding and its evidence to .fable/INSIGHTS.md",
    details,
    examples: [
      'fable remember insight "Most timeouts follow a deploy" --evidence "sql/timeouts.sql" --status CONFIRMED',
    ],
  },
  args: {
    title,
    evidence: field("The command, query or path that shows it"),
    affects: field("The decision or code that it bears on"),
    status: { type: "string", valueHint: STATUSES.join("|"), description: "UNCERTAIN if not given" },
    note,
  },
  run({ args }) {
    const status = args.status?.toUpperCase() ?? "UNCERTAIN";
    if (!STATUSES.includes(status)) throw new UsageError(`--status must be one of ${STATUSES.join(", ")}.`);
    const fields = { Evidence: args.evidence, Affects: args.affects, Status: status, Note: args.note };
    return remember({ kind: "insight", title: args.title, fields });
  },
});

const worklog = defineCommand({
  meta: {
    description: "Add an outcome, with pointers, to .fable/WORKLOG.md",
    details,
    examples: ['fable remember worklog "CSV import handles quotes" --tag backend --ref 4f2a9c1 --ref src/csv.ts'],
  },
  args: {
    title,
    tag: {
      type: "string",
      multiple: true,
      valueHint: "WORD",
      description: "The area of the work; `work` if not given",
    },
    ref: {
      type: "string",
      multiple: true,
      valueHint: "POINTER",
      description: "A commit, path or entry that has the detail",
    },
    note,
  },
  run: ({ args }) =>
    remember({ kind: "worklog", title: args.title, tags: args.tag, pointers: args.ref, fields: { Note: args.note } }),
});

export default defineGroup("Add an entry to one of the project's journals", { decision, lesson, insight, worklog });
