import { counted, oneLine } from "../../system/wording.ts";
import { dollars, stopwatch } from "../meter.ts";
import type { Arm } from "./arms.ts";
import type { Trial, TrialPlan } from "./trials.ts";

/** Rates and means are null for an arm without a trial that counts. */
interface ArmScore {
  readonly arm: Arm;
  /** Those that count: errors are not among them. */
  readonly trials: number;
  readonly errors: number;
  readonly passed: number;
  readonly passRate: number | null;
  readonly passInterval: readonly [low: number, high: number] | null;
  readonly falseDone: number;
  readonly falseDoneRate: number | null;
  readonly meanCostUsd: number | null;
  readonly meanSeconds: number | null;
}

export interface Scoreboard {
  readonly model: string | null;
  readonly tasks: readonly string[];
  readonly runs: number;
  /** Why not every trial ran. */
  readonly stopped: string | null;
  readonly costUsd: number;
  readonly arms: readonly ArmScore[];
  readonly trials: readonly Trial[];
}

const Z_95 = 1.959964;

/** Wilson's 95% interval, which unlike the normal one stays honest for few trials and for rates of 0 and 1. */
export function wilsonInterval(successes: number, trials: number): [low: number, high: number] {
  const centre = successes + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4);
  const bound = (count: number): number => Math.max(0, Number((count / (trials + Z_95 ** 2)).toFixed(4)));
  return [bound(centre - spread), bound(centre + spread)];
}

function total(trials: readonly Trial[], field: "costUsd" | "seconds"): number {
  return trials.reduce((sum, trial) => sum + trial[field], 0);
}

function scoreArm(arm: Arm, all: readonly Trial[]): ArmScore {
  const own = all.filter((trial) => trial.arm === arm);
  const valid = own.filter(({ outcome }) => outcome !== "error");
  const passed = valid.filter(({ outcome }) => outcome === "passed").length;
  const falseDone = valid.filter(({ outcome, claimedDone }) => outcome === "failed" && claimedDone).length;
  const perTrial = (amount: number): number | null => (valid.length > 0 ? amount / valid.length : null);
  return {
    arm,
    trials: valid.length,
    errors: own.length - valid.length,
    passed,
    passRate: perTrial(passed),
    passInterval: valid.length > 0 ? wilsonInterval(passed, valid.length) : null,
    falseDone,
    falseDoneRate: perTrial(falseDone),
    meanCostUsd: perTrial(total(valid, "costUsd")),
    meanSeconds: perTrial(total(valid, "seconds")),
  };
}

export function score(
  plan: TrialPlan,
  trials: readonly Trial[],
  model: string | undefined,
  stopped: string | undefined,
): Scoreboard {
  return {
    model: model ?? null,
    tasks: plan.tasks.map(({ name }) => name),
    runs: plan.runs,
    stopped: stopped ?? null,
    costUsd: total(trials, "costUsd"),
    arms: plan.arms.map((arm) => scoreArm(arm, trials)),
    trials,
  };
}

function plain(text: string): string {
  return oneLine(text, 500).replace(/[\\|<>[\]*_`]/g, "\\$&");
}

function table(rows: readonly (readonly string[])[]): string {
  const [head = [], ...body] = rows;
  const widths = head.map((_, column) => Math.max(3, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: readonly string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

function armRow(arm: ArmScore): string[] {
  const percent = (rate: number): string => `${Math.round(rate * 100)}%`;
  const shown = <T>(value: T | null, format: (value: T) => string): string => (value === null ? "-" : format(value));
  return [
    arm.arm,
    shown(arm.passRate, (rate) => `${percent(rate)} (${arm.passed}/${arm.trials})`),
    shown(arm.passInterval, (bounds) => bounds.map(percent).join(" to ")),
    shown(arm.falseDoneRate, (rate) => `${percent(rate)} (${arm.falseDone}/${arm.trials})`),
    shown(arm.meanCostUsd, dollars),
    shown(arm.meanSeconds, stopwatch),
    String(arm.errors),
  ];
}

export function asMarkdown({ model, tasks, runs, stopped, costUsd, arms, trials }: Scoreboard): string {
  const taskRow = (name: string): string[] => {
    const ofTask = trials.filter(({ task }) => task === name);
    return [
      plain(name),
      ...arms.map(({ arm }) => scoreArm(arm, ofTask)).map((each) => `${each.passed}/${each.trials}`),
    ];
  };
  const size = `${counted(tasks.length, "task")}, ${counted(runs, "run")} each per arm`;
  return [
    "# Scoreboard",
    `${size}, on ${model ? plain(model) : "the default model"}. ${dollars(costUsd)} in all.`,
    ...(stopped ? [`**Incomplete.** ${plain(stopped)}`] : []),
    table([
      ["Arm", "Pass rate", "95% interval", 'False "done"', "Mean cost", "Mean time", "Errors"],
      ...arms.map(armRow),
    ]),
    table([["Task", ...arms.map(({ arm }) => arm)], ...tasks.map(taskRow)]),
    "Intervals are Wilson's. Where they overlap widely, more runs are needed. Errors are left out of every rate.",
  ].join("\n\n");
}
