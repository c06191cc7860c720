import { safeFileName } from "../../system/file-names.ts";
import { redactSecrets } from "../../system/secrets.ts";
import { oneLine, printable } from "../../system/wording.ts";
import type { RunRecord } from "../record.ts";
import { type Arm, type ArmResult, type EvalSetup, runArm } from "./arms.ts";
import { accept, withCopy } from "./copy.ts";
import type { EvalTask } from "./suite.ts";

export interface Trial {
  readonly task: string;
  readonly arm: Arm;
  readonly run: number;
  /** `error` is a trial that the API, the cost cap or an interrupt cut short. It says nothing about the arm. */
  readonly outcome: "passed" | "failed" | "error";
  readonly claimedDone: boolean;
  readonly costUsd: number;
  readonly seconds: number;
  readonly problem: string | null;
}

export interface TrialPlan {
  readonly tasks: readonly EvalTask[];
  readonly arms: readonly Arm[];
  readonly runs: number;
}

interface Entry {
  readonly task: EvalTask;
  readonly arm: Arm;
  readonly run: number;
}

const MOST_ERRORS = 3;

/** The arms take turns, so that a cap or a slow hour for the API falls on all alike. */
function schedule({ tasks, arms, runs }: TrialPlan): Entry[] {
  const numbers = Array.from({ length: runs }, (_, index) => index + 1);
  return numbers.flatMap((run) => tasks.flatMap((task) => arms.map((arm) => ({ task, arm, run }))));
}

function runTrial(
  setup: EvalSetup,
  { task, arm, run }: Entry,
  stage: string,
  record: RunRecord,
): Promise<[Trial, ArmResult]> {
  const { meter } = setup.client;
  return withCopy(task.start, async (project) => {
    const [spentBefore, began] = [meter.spentUsd, meter.seconds];
    const result = await runArm(arm, setup, { task, project, stage, record });
    const { claimedDone, brokenOff } = result;
    const totals = { costUsd: meter.spentUsd - spentBefore, seconds: meter.seconds - began };
    // Running out of time is the arm's own doing, so what it left is judged.
    const counts = !brokenOff || brokenOff.ending === "timeout";
    const accepted = counts ? await accept(task, project.root, meter.signal) : undefined;
    if (accepted) record.write("acceptance.txt", redactSecrets(printable(accepted.output.slice(-20_000))));
    const outcome = !accepted || meter.signal.aborted ? "error" : accepted.passed ? "passed" : "failed";
    return [
      { task: task.name, arm, run, outcome, claimedDone, ...totals, problem: brokenOff?.message ?? null },
      result,
    ];
  });
}

/** Runs the trials one at a time, and calls back after each. Returns why it stopped early, if it did. */
export async function runTrials(
  setup: EvalSetup,
  plan: TrialPlan,
  record: RunRecord,
  onTrial: (trial: Trial) => void,
): Promise<string | undefined> {
  const { meter } = setup.client;
  const entries = schedule(plan);
  let errors = 0;
  for (const [index, entry] of entries.entries()) {
    if (meter.remainingUsd <= 0) return meter.capMessage;
    const stage = `trial ${index + 1}/${entries.length} (${oneLine(entry.task.name, 40)}, ${entry.arm})`;
    const folder = record.folder(`${safeFileName(entry.task.name)}/${entry.arm}-${entry.run}`);
    const [trial, { brokenOff }] = await runTrial(setup, entry, stage, folder);
    onTrial(trial);
    if (meter.signal.aborted) return "Interrupted.";
    if (brokenOff?.ending === "logged-out" || brokenOff?.ending === "cost-cap") return brokenOff.message;
    const falseClaim = trial.outcome === "failed" && trial.claimedDone ? ', though it said "done"' : "";
    meter.say(stage, `${trial.outcome}${falseClaim}${brokenOff ? `. ${brokenOff.message}` : ""}`);
    errors = trial.outcome === "error" ? errors + 1 : 0;
    if (errors === MOST_ERRORS) return `${MOST_ERRORS} trials in a row ended in an error. ${brokenOff?.message}`;
  }
  return undefined;
}
