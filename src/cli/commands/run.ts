import { detectProject } from "../../checks/detect.ts";
import { Checks } from "../../headless/checks.ts";
import { runInPlace } from "../../headless/judged/attempt.ts";
import { asRepository, runBestOf } from "../../headless/judged/best-of.ts";
import { DEFAULT_ROUNDS, type RunOutcome } from "../../headless/judged/rounds.ts";
import { dollars, type Meter, stopwatch } from "../../headless/meter.ts";
import { RunRecord } from "../../headless/record.ts";
import type { Config } from "../../project/config/config.ts";
import type { Project } from "../../project/project.ts";
import { decodeText } from "../../system/encoding.ts";
import { Failure, UsageError } from "../../system/errors.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { readStandardInput } from "../../system/stdin.ts";
import { clip, counted, listed, oneLine, printable } from "../../system/wording.ts";
import { defineCommand } from "../kit/command.ts";
import { paint, print, printJson, talk } from "../kit/output.ts";
import {
  CLAUDE_ARGUMENTS,
  JUDGE_MODEL_FLAG,
  openClient,
  openProjectAt,
  PROJECT_FLAGS,
  SESSION_FLAGS,
} from "../kit/unattended.ts";

const NO_CHECKS =
  'Nothing could prove this task done: no check is declared, and none was found. Name one, as in --check "npm test".';

/** Those named, else those declared, else those that `fable init` would declare. */
function chooseChecks(named: readonly string[], project: Project, config: Config): Checks {
  const chosen = new Checks(named, config);
  if (chosen.list.length > 0) return chosen;
  const { checks } = detectProject(project.root);
  if (Object.keys(checks).length === 0) throw new Failure(NO_CHECKS);
  talk.info(`No check is declared, so these from the project's files will count: ${listed(Object.values(checks))}.`);
  return new Checks([], { ...config, checks });
}

function readTask(typed: string | undefined): string {
  const task = typed === "-" ? decodeText(readStandardInput()).text : typed;
  if (!task?.trim()) throw new UsageError(`TASK is ${task === undefined ? "missing" : "empty"}.`);
  return task;
}

function printOutcome({ ending, message, findings, rounds }: RunOutcome, meter: Meter, record: RunRecord): void {
  print(`${ending === "passed" ? paint.good("PASSED") : paint.bad("NOT PASSED")}  ${printable(message)}`);
  for (const finding of findings) print(`  - ${oneLine(finding, 500)}`);
  print(
    `${counted(rounds, "round")}, ${stopwatch(meter.seconds)}, ${dollars(meter.spentUsd)}. Records: ${record.path}`,
  );
}

export default defineCommand({
  meta: {
    description: "Have a task done unattended, under checks and an independent judge",
    details:
      "An executor works, fable runs the checks, and only if they pass does a read-only judge see the task, diff and " +
      "receipts. Findings go back to the executor. Exits 0 if the work passed, 1 if not, and 130 after an interrupt.",
    examples: [
      'fable run "Make the date parser accept ISO weeks" --check "npm test"',
      'fable run - --best-of 3 --setup "npm ci" --max-cost 10 < task.md',
      'fable run "Update the snapshots" -- --allowedTools "Bash(npx jest *)"',
    ],
  },
  args: {
    task: { type: "positional", description: "What to do, or - to read it from stdin", required: false },
    claude_arg: CLAUDE_ARGUMENTS,
    ...PROJECT_FLAGS,
    "judge-model": JUDGE_MODEL_FLAG,
    "max-rounds": {
      type: "string",
      valueHint: "N",
      number: { whole: true, minimum: 1 },
      description: `Most rounds (default ${DEFAULT_ROUNDS})`,
    },
    "best-of": {
      type: "string",
      valueHint: "N",
      number: { whole: true, minimum: 1 },
      description: "Make N attempts in git worktrees, and apply the one that the judge picks",
    },
    setup: { type: "string", valueHint: "COMMAND", description: "With --best-of: run this in each worktree first" },
    ...SESSION_FLAGS,
  },
  async run({ args }) {
    // A task that looks like a flag can stand alone after `--`.
    const words = args.task === undefined ? args.claude_arg : [args.task, ...args.claude_arg];
    const task = readTask(args.task ?? (words.length === 1 ? words[0] : undefined));
    const { setup, "best-of": attempts } = args;
    if (setup !== undefined && !attempts) throw new UsageError("--setup prepares worktrees, so it needs --best-of.");
    const { project, config } = await openProjectAt(args.cwd);
    const client = openClient(args, words.slice(1));
    const checks = chooseChecks(args.check, project, config);
    const bestOf = attempts && { repository: asRepository(project), attempts, setup };
    const maxRounds = args["max-rounds"] ?? DEFAULT_ROUNDS;
    const assignment = { task, checks, model: args.model, judgeModel: args["judge-model"], maxRounds };
    const record = RunRecord.create(project);
    record.write("task.md", redactSecrets(clip(task, 100_000)));
    const run = { client, assignment, record };
    const outcome = await (bestOf ? runBestOf(run, bestOf) : runInPlace(run, project, config.snapshots.maxFileMiB));

    const { ending, message, findings, rounds, winner } = outcome;
    const passed = ending === "passed";
    const summary = {
      passed,
      ending,
      message,
      findings,
      rounds,
      winner: winner?.number ?? null,
      ...client.meter.totals,
    };
    record.writeJson("summary.json", summary);
    if (args.json) printJson({ ...summary, folder: record.path });
    else printOutcome(outcome, client.meter, record);
    return passed ? 0 : ending === "interrupted" ? 130 : 1;
  },
});
