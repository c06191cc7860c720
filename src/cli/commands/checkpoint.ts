import { describeDrift, measureDrift } from "../../memory/checkpoint/drift.ts";
import { DRIFT_HEADING, goalOf, notesAsMarkdown } from "../../memory/checkpoint/format.ts";
import {
  CHECKPOINT_FILE,
  type Checkpoint,
  listCheckpoints,
  readCheckpoint,
  saveCheckpoint,
} from "../../memory/checkpoint/store.ts";
import { FableFolder } from "../../memory/fable-folder.ts";
import { localTime } from "../../system/clock.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { defineCommand, defineGroup, JSON_FLAG } from "../kit/command.ts";
import { openPrivacy, openProject, readMemory, readStdin } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const NONE_YET = 'There is no checkpoint here. Save one with `fable checkpoint save --goal "GOAL" --next "STEP"`.';
const COMMITS_SHOWN = 10;

function summary(folder: FableFolder, { name, markdown, savedAt, stamp }: Checkpoint, number: number): object {
  return {
    number,
    file: folder.shown(name),
    savedAt: new Date(savedAt).toISOString(),
    branch: stamp?.branch ?? null,
    commit: stamp?.commit ?? null,
    goal: goalOf(markdown),
  };
}

function findCheckpoint(folder: FableFolder, number: number): Checkpoint {
  const current = number === 1 ? readCheckpoint(folder) : undefined;
  if (current) return current;
  const all = listCheckpoints(folder);
  const found = all[number - 1];
  if (found) return found;
  if (all.length === 0) throw new Failure(NONE_YET);
  throw new Failure(
    `There is no checkpoint ${number}: \`fable checkpoint list\` shows ${counted(all.length, "checkpoint")}.`,
  );
}

const save = defineCommand({
  meta: {
    description: "Save where the work stands to .fable/CHECKPOINT.md",
    details:
      "The branch, the commit and the uncommitted files are added for you. The checkpoint that it replaces is kept in .fable/checkpoints/. Text with a credential or a private pattern is refused.",
    examples: [
      'fable checkpoint save --goal "Import CSV" --done "Parser, 12 tests pass" --next "Quoted fields"',
      "fable checkpoint save - < notes.md",
    ],
  },
  args: {
    "-": { type: "positional", description: "Read the checkpoint as Markdown from stdin", required: false },
    goal: { type: "string", valueHint: "TEXT", description: "What the user wants in the end" },
    done: { type: "string", multiple: true, valueHint: "TEXT", description: "Something finished, with its proof" },
    doing: { type: "string", multiple: true, valueHint: "TEXT", description: "Something in progress" },
    next: { type: "string", multiple: true, valueHint: "TEXT", description: "A next step" },
    gotcha: {
      type: "string",
      multiple: true,
      valueHint: "TEXT",
      description: "A trap that the next session should know of",
    },
    blocked: { type: "string", multiple: true, valueHint: "TEXT", description: "Something that waits, and on what" },
  },
  async run({ args }) {
    const source = args["-"];
    if (source !== undefined && source !== "-") {
      throw new UsageError(
        `Unexpected argument "${oneLine(source)}". Give the goal as --goal "TEXT", or pipe Markdown with -.`,
      );
    }
    const markdown = [notesAsMarkdown(args), source ? readStdin("Markdown") : ""].filter(Boolean).join("\n\n");
    if (!markdown) throw new UsageError("There is nothing to save. Give --goal and --next, or pipe Markdown with -.");
    const { project, config } = await openProject();
    saveCheckpoint(project, markdown, openPrivacy(config));
    print(`Saved ${new FableFolder(project).shown(CHECKPOINT_FILE)}.`);
    return 0;
  },
});

const load = defineCommand({
  meta: {
    description: "Print a checkpoint, and how far the repository has moved since",
    details: "It changes nothing. It exits 1 when there is no such checkpoint.",
    examples: ["fable checkpoint load", "fable checkpoint load 2"],
  },
  args: {
    n: { type: "positional", description: "Its number in the list; 1, the default, is the latest", required: false },
    json: JSON_FLAG,
  },
  run({ args }) {
    const number = args.n ?? "1";
    if (!/^[1-9]\d*$/.test(number)) {
      throw new UsageError(`N must be a number from \`fable checkpoint list\`, not "${oneLine(number)}".`);
    }
    return readMemory((folder) => {
      const checkpoint = findCheckpoint(folder, Number(number));
      const { markdown } = checkpoint;
      const drift = measureDrift(folder.project, checkpoint);
      const since = drift ? { ...drift, branch: drift.branch ?? null } : null;
      if (args.json) printJson({ ...summary(folder, checkpoint, Number(number)), markdown, since });
      else print(`${markdown}\n\n${DRIFT_HEADING}\n\n${describeDrift(checkpoint, drift, COMMITS_SHOWN)}`);
      return 0;
    });
  },
});

const list = defineCommand({
  meta: {
    description: "List the checkpoints, the latest first",
    examples: ["fable checkpoint list"],
  },
  args: { json: JSON_FLAG },
  run: ({ args }) =>
    readMemory((folder) => {
      const all = listCheckpoints(folder);
      const rows = all.map(({ savedAt, stamp, markdown }, index) => [
        String(index + 1),
        localTime(savedAt),
        paint.dim(oneLine(`${stamp?.branch ?? ""} ${stamp?.commit?.slice(0, 7) ?? ""}`)),
        goalOf(markdown),
      ]);
      if (args.json) printJson({ checkpoints: all.map((checkpoint, index) => summary(folder, checkpoint, index + 1)) });
      else if (all.length > 0) print(columns(rows));
      else talk.info(NONE_YET);
      return 0;
    }),
});

export default defineGroup("Save the state of the work for a later session, and load it", { save, load, list });
