import { FableFolder } from "../../memory/fable-folder.ts";
import { appendEntry, formatEntry, JOURNALS, type NewEntry } from "../../memory/journals/entries.ts";
import { localDate } from "../../system/clock.ts";
import { UsageError } from "../../system/errors.ts";
import { oneLine } from "../../system/wording.ts";
import { defineCommand, defineGroup } from "../kit/command.ts";
import { openPrivacy } from "../kit/open-memory.ts";
import { openProject } from "../kit/open-project.ts";
import { print } from "../kit/output.ts";

const STATUSES = ["CONFIRMED", "UNCERTAIN", "REFUTED"];

function field(description: string): { type: "string"; value: string; description: string } {
  return { type: "string", value: "TEXT", description };
}

const note = field("Anything else worth keeping");
const shared = {
  details: "Only the title is required. Text with a credential or a private pattern is refused.",
  operands: [{ name: "TITLE", description: "One line, in the words that you would later search for" }],
};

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
  ...shared,
  summary: "Add a choice and its reason to .fable/DECISIONS.md",
  flags: { chose: field("What was chosen"), over: field("What was turned down"), because: field("Why"), note },
  examples: ['fable remember decision "Queue in Postgres" --over "Redis" --because "One service fewer to run"'],
  run: ({ flags, operands: [title = ""] }) =>
    remember({
      kind: "decision",
      title,
      fields: { Chose: flags.chose, Over: flags.over, Because: flags.because, Note: flags.note },
    }),
});

const lesson = defineCommand({
  ...shared,
  summary: "Add a trap and the way around it to .fable/LESSONS.md",
  flags: {
    symptom: field("What you saw"),
    trap: field("The tempting, wrong reading"),
    truth: field("The real cause"),
    move: field("What to do next time"),
    note,
  },
  examples: ['fable remember lesson "Tests hang on CI" --truth "The pool stays open" --move "Close it in afterAll"'],
  run: ({ flags, operands: [title = ""] }) =>
    remember({
      kind: "lesson",
      title,
      fields: { Symptom: flags.symptom, Trap: flags.trap, Truth: flags.truth, Move: flags.move, Note: flags.note },
    }),
});

const insight = defineCommand({
  ...shared,
  summary: "Add a finding and its evidence to .fable/INSIGHTS.md",
  flags: {
    evidence: field("The command, query or path that shows it"),
    affects: field("The decision or code that it bears on"),
    status: { type: "string", value: STATUSES.join("|"), description: "UNCERTAIN if not given" },
    note,
  },
  examples: ['fable remember insight "Most timeouts follow a deploy" --evidence "sql/timeouts.sql" --status CONFIRMED'],
  run({ flags, operands: [title = ""] }) {
    const status = flags.status?.toUpperCase() ?? "UNCERTAIN";
    if (!STATUSES.includes(status)) throw new UsageError(`--status must be one of ${STATUSES.join(", ")}.`);
    const fields = { Evidence: flags.evidence, Affects: flags.affects, Status: status, Note: flags.note };
    return remember({ kind: "insight", title, fields });
  },
});

const worklog = defineCommand({
  ...shared,
  summary: "Add an outcome, with pointers, to .fable/WORKLOG.md",
  flags: {
    tag: { type: "list", value: "WORD", description: "The area of the work; `work` if not given" },
    ref: { type: "list", value: "POINTER", description: "A commit, path or entry that has the detail" },
    note,
  },
  examples: ['fable remember worklog "CSV import handles quotes" --tag backend --ref 4f2a9c1 --ref src/csv.ts'],
  run: ({ flags, operands: [title = ""] }) =>
    remember({ kind: "worklog", title, tags: flags.tag, pointers: flags.ref, fields: { Note: flags.note } }),
});

export default defineGroup("Add an entry to one of the project's journals", { decision, lesson, insight, worklog });
