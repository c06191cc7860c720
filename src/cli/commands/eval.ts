import { readRule } from "../../clients/claude/headless-call.ts";
import { ARMS } from "../../headless/eval/arms.ts";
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
import { runTrials, type Trial, type TrialPlan } from "../../headless/eval/trials.ts";
import { Meter } from "../../headless/meter.ts";
import { RunRecord } from "../../headless/record.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { folderEntries } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { counted, didYouMean, oneLine } from "../../system/wording.ts";
import type { Values } from "../kit/arguments.ts";
import { defineCommand } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { columns, confirm, hasTerminal, print, printJson, talk } from "../kit/output.ts";
import { CLAUDE_ARGUMENTS, JUDGE_MODEL_FLAG, openClient, SESSION_FLAGS } from "../kit/unattended.ts";

const DEFAULT_RUNS = 3;

const ARGS = {
  suite: { type: "positional", description: "A folder of tasks (default: the five built in)", required: false },
  claude_arg: CLAUDE_ARGUMENTS,
  runs: {
    type: "string",
    alias: "n",
    valueHint: "N",
    number: { whole: true, minimum: 1 },
    description: `Runs per task and arm (default ${DEFAULT_RUNS})`,
  },
  arm: { type: "string", multiple: true, valueHint: "ARM", description: `Only this arm: ${ARMS.join(", ")}` },
  task: { type: "string", multiple: true, valueHint: "NAME", description: "Only this task" },
  "judge-model": JUDGE_MODEL_FLAG,
  ...SESSION_FLAGS,
  list: { type: "boolean", description: "List the tasks, and run nothing" },
  verify: {
    type: "boolean",
    description: "Prove, without a model, that each task fails as given and passes with its fix",
  },
  export: {
    type: "string",
    valueHint: "DIR",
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
  const { signal } = new Meter(talk.progress);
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

async function measure(plan: TrialPlan, args: Values<typeof ARGS>): Promise<number> {
  const count = counted(plan.tasks.length * plan.arms.length * plan.runs, "trial");
  const uncapped = args["max-cost"] === undefined;
  if (uncapped && hasTerminal() && !(await confirm(`Run ${count} on your account, with no --max-cost?`))) return 1;
  const { project, config } = await openProject();
  const client = openClient(args, args.claude_arg);
  const record = RunRecord.create(project);
  // Earlier trials' records hold the output of the acceptance command.
  const deny = [record.path, ...(args.suite ? [args.suite] : [])].map((folder) => readRule(realPath(folder)));
  const trials: Trial[] = [];
  const save = (stopped: string | undefined): Scoreboard => {
    const board = score(plan, trials, args.model, stopped);
    record.writeJson("scoreboard.json", board);
    record.write("scoreboard.md", `${asMarkdown(board)}\n`);
    return board;
  };
  const setup = { client, config, deny, model: args.model, judgeModel: args["judge-model"] };
  const stopped = await runTrials(setup, plan, record, (trial) => {
    trials.push(trial);
    save("It had not finished when this was written.");
  });
  const board = save(stopped);
  if (args.json) printJson({ ...board, folder: record.path });
  else print(asMarkdown(board));
  if (stopped) talk.error(stopped);
  talk.info(`Records: ${record.path}`);
  if (client.meter.signal.aborted) return 130;
  return stopped || trials.some(({ outcome }) => outcome === "error") ? 1 : 0;
}

export default defineCommand({
  meta: {
    description: "Measure what the harness is worth on your model",
    details:
      "Each task runs several times per arm in throwaway copies, and a hidden acceptance command decides. " +
      "It spends money on your account. Exits 0 if every trial ran, whatever the scores, and 1 if not.",
    examples: [
      "fable eval --model sonnet --max-cost 20",
      "fable eval ./my-suite --arm bare --arm run --runs 10",
      "fable eval --verify",
    ],
  },
  args: ARGS,
  run({ args }) {
    if (args.export !== undefined) return exportSuite(args.export);
    const suite = args.suite === undefined ? builtInSuite() : readSuite(args.suite);
    const names = chosen(
      "task",
      suite.map(({ name }) => name),
      args.task,
    );
    const tasks = suite.filter(({ name }) => names.includes(name));
    const plan = { tasks, arms: chosen("arm", ARMS, args.arm), runs: args.runs ?? DEFAULT_RUNS };
    if (args.list) return list(tasks, args.json);
    if (args.suite === undefined) requireBuiltInRuntime();
    return args.verify ? verify(tasks, args.json) : measure(plan, args);
  },
});
