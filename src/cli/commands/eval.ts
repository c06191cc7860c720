import { readRule } from "../../clients/claude/headless-call.ts";
import { ARMS, type Arm } from "../../headless/eval/arms.ts";
import { type Proof, prove } from "../../headless/eval/copy.ts";
import { asMarkdown, type Scoreboard, score } from "../../headless/eval/scoreboard.ts";
import {
  builtInFiles,
  builtInSuite,
  type EvalTask,
  readSuite,
  requireBuiltInRuntime,
  writeFiles,
} from "../../headless/eval/suite.ts";
import { holdTrials, type Plan, type Trial } from "../../headless/eval/trials.ts";
import { Meter } from "../../headless/meter.ts";
import { RunRecord } from "../../headless/record.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { folderEntries } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { counted, didYouMean, oneLine } from "../../system/wording.ts";
import { defineCommand, type Input } from "../kit/command.ts";
import { openProject } from "../kit/open-project.ts";
import { columns, confirm, hasTerminal, print, printJson, talk } from "../kit/output.ts";
import { CLAUDE_ARGUMENTS, JUDGE_MODEL_FLAG, openClient, SESSION_FLAGS } from "../kit/unattended.ts";

const DEFAULT_RUNS = 3;

const FLAGS = {
  runs: {
    type: "number",
    short: "n",
    value: "N",
    whole: true,
    minimum: 1,
    description: `Runs per task and arm (default ${DEFAULT_RUNS})`,
  },
  arm: { type: "list", value: "ARM", description: `Only this arm: ${ARMS.join(", ")}` },
  task: { type: "list", value: "NAME", description: "Only this task" },
  "judge-model": JUDGE_MODEL_FLAG,
  ...SESSION_FLAGS,
  list: { type: "boolean", description: "List the tasks, and run nothing" },
  verify: {
    type: "boolean",
    description: "Prove, without a model, that each task fails as given and passes with its fix",
  },
  export: {
    type: "string",
    value: "DIR",
    description: "Write the built-in suite to a folder, as a start for your own",
  },
} as const;

/** All of them if none is named. Names may also be joined by commas. */
function chosen<T extends string>(kind: string, known: readonly T[], given: readonly string[]): T[] {
  const isKnown = (name: string): boolean => known.includes(name as T);
  const names = given.flatMap((name) => (isKnown(name) ? name : name.split(",")));
  const stray = names.find((name) => !isKnown(name));
  if (stray === undefined) return known.filter((name) => names.length === 0 || names.includes(name));
  throw new UsageError(
    `There is no ${kind} "${oneLine(stray)}".${didYouMean(stray, known) || ` Choose from ${known.join(", ")}.`}`,
  );
}

function exportSuite(folder: string): number {
  if (folderEntries(folder).length > 0) throw new Failure(`${oneLine(folder)} is not empty, so nothing was written.`);
  writeFiles(folder, builtInFiles());
  talk.info(`Wrote the built-in suite to ${folder}.`);
  return 0;
}

function list(tasks: readonly EvalTask[], asJson: boolean): number {
  if (asJson) printJson({ tasks: tasks.map(({ name, prompt, checks }) => ({ name, prompt, checks })) });
  else print(columns(tasks.map(({ name, prompt }) => [oneLine(name), oneLine(prompt, 90)])));
  return 0;
}

async function verify(tasks: readonly EvalTask[], asJson: boolean): Promise<number> {
  const { signal } = new Meter(talk.info);
  const proofs: Proof[] = [];
  for (const task of tasks) {
    proofs.push(await prove(task, signal));
    if (signal.aborted) return 130;
  }
  const row = ({ task, failsAsGiven, passesWithFix }: Proof): string[] => [
    oneLine(task),
    failsAsGiven ? "fails as given" : "PASSES as given",
    passesWithFix === null ? "has no fix" : passesWithFix ? "passes with its fix" : "FAILS with its fix",
  ];
  if (asJson) printJson({ tasks: proofs });
  else print(columns(proofs.map(row)));
  return proofs.every(({ failsAsGiven, passesWithFix }) => failsAsGiven && passesWithFix !== false) ? 0 : 1;
}

async function measure(plan: Plan, { flags, operands: [suite], afterDashes }: Input<typeof FLAGS>): Promise<number> {
  const count = counted(plan.tasks.length * plan.arms.length * plan.runs, "trial");
  const uncapped = flags["max-cost"] === undefined;
  if (uncapped && hasTerminal() && !(await confirm(`Run ${count} on your account, with no --max-cost?`))) return 1;
  const { project, config } = await openProject();
  const client = openClient(flags, afterDashes);
  const record = RunRecord.create(project);
  // Earlier trials' records hold the output of the acceptance command.
  const deny = [record.path, ...(suite ? [suite] : [])].map((folder) => readRule(realPath(folder)));
  const trials: Trial[] = [];
  const save = (stopped: string | undefined): Scoreboard => {
    const board = score(plan, trials, flags.model, stopped);
    record.writeJson("scoreboard.json", board);
    record.write("scoreboard.md", `${asMarkdown(board)}\n`);
    return board;
  };
  const contest = { client, config, deny, model: flags.model, judgeModel: flags["judge-model"] };
  const stopped = await holdTrials(contest, plan, record, (trial) => {
    trials.push(trial);
    save("It had not finished when this was written.");
  });
  const board = save(stopped);
  if (flags.json) printJson({ ...board, folder: record.path });
  else print(asMarkdown(board));
  if (stopped) talk.error(stopped);
  talk.info(`Records: ${record.path}`);
  if (client.meter.signal.aborted) return 130;
  return stopped || trials.some(({ outcome }) => outcome === "error") ? 1 : 0;
}

export default defineCommand({
  summary: "Measure what the harness is worth on your model",
  details:
    "Each task runs several times per arm in throwaway copies, and a hidden acceptance command decides. " +
    "It spends money on your account. Exits 0 if every trial was held, whatever the scores, and 1 if not.",
  operands: [{ name: "SUITE", description: "A folder of tasks (default: the five built in)", optional: true }],
  afterDashes: CLAUDE_ARGUMENTS,
  flags: FLAGS,
  examples: [
    "fable eval --model sonnet --max-cost 20",
    "fable eval ./my-suite --arm bare --arm run --runs 10",
    "fable eval --verify",
  ],
  run(input) {
    const { flags, operands } = input;
    if (flags.export !== undefined) return exportSuite(flags.export);
    const suite = operands[0] === undefined ? builtInSuite() : readSuite(operands[0]);
    const names = chosen(
      "task",
      suite.map(({ name }) => name),
      flags.task,
    );
    const tasks = suite.filter(({ name }) => names.includes(name));
    const plan = { tasks, arms: chosen<Arm>("arm", ARMS, flags.arm), runs: flags.runs ?? DEFAULT_RUNS };
    if (flags.list) return list(tasks, flags.json);
    if (input.operands.length === 0) requireBuiltInRuntime();
    return flags.verify ? verify(tasks, flags.json) : measure(plan, input);
  },
});
