import { showNumber } from "../../rounds/pdca/baseline.ts";
import type { Comparison } from "../../rounds/pdca/compare.ts";
import { Regression, type RegressionReport } from "../../rounds/pdca/regression.ts";
import { oneLine } from "../../system/wording.ts";
import { defineCommand, defineGroup, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

const baseline = {
  type: "string",
  valueHint: "FILE",
  description: "The metrics (default: .fable/BASELINE.yaml)",
} as const;
const current = {
  type: "string",
  valueHint: "FILE",
  description: "The collected numbers (default: .fable/CURRENT.yaml)",
} as const;
const out = {
  type: "string",
  valueHint: "FILE",
  description: "Where to write the numbers (default: .fable/CURRENT.yaml)",
} as const;

function deltaCell({ delta, baseline }: Comparison): string {
  if (!delta) return delta === null ? "-" : "0";
  const sign = delta > 0 ? "+" : "";
  return `${sign}${showNumber(delta)}${baseline ? ` (${sign}${((delta / Math.abs(baseline)) * 100).toFixed(1)}%)` : ""}`;
}

function tableRow(row: Comparison): string[] {
  const cell = (value: number | null): string => (value === null ? "-" : String(value));
  const target = cell(row.target) + (row.targetMet === null ? "" : row.targetMet ? " (met)" : " (not met)");
  const colour = row.status === "regressed" || row.status === "failed" ? paint.bad : paint.good;
  const result = colour(row.status) + (row.error ? `: ${oneLine(row.error)}` : "");
  return [oneLine(row.name, 40), cell(row.baseline), cell(row.current), deltaCell(row), row.tolerance, target, result];
}

function show(report: RegressionReport, json: boolean): number {
  const header = ["metric", "baseline", "current", "delta", "tolerance", "target", "result"].map(paint.dim);
  if (json) printJson(report);
  else print(columns([header, ...report.metrics.map(tableRow)]));
  if (report.note) (report.passed ? talk.warn : talk.error)(report.note);
  return report.passed ? 0 : 1;
}

async function open(paths: { baseline?: string; current?: string }): Promise<Regression> {
  const { project, config } = await openProject();
  return new Regression(project, config, paths);
}

export default defineGroup("Measure the project and compare it with its baseline", {
  collect: defineCommand({
    meta: {
      description: "Run each metric's command and store its number",
      details: "Exits 1 if a command fails or gives no number. A regression is shown, and left for `check` to fail on.",
      examples: ["fable regression collect"],
    },
    args: { baseline, out, current: { ...current, description: "The same as --out" }, json: JSON_FLAG },
    async run({ args }) {
      const regression = await open({ baseline: args.baseline, current: args.out ?? args.current });
      const report = await regression.collect(({ name, command }) =>
        talk.progress(`${oneLine(name)}: ${oneLine(command)}`),
      );
      return show(report, args.json);
    },
  }),
  check: defineCommand({
    meta: {
      description: "Compare the collected numbers with the baseline",
      details:
        "Exits 1 on a regression, a missing number, or numbers collected before the code last changed. A pass opens the PDCA check gate.",
      examples: ["fable regression check", "fable regression check --baseline perf/base.yaml --current perf/now.yaml"],
    },
    args: { baseline, current, json: JSON_FLAG },
    run: async ({ args }) => show((await open(args)).check(), args.json),
  }),
  update: defineCommand({
    meta: {
      description: "Make the collected numbers the baseline",
      details:
        "Only the values change; comments and layout stay. Exits 1 and changes nothing if a number is missing or stale.",
      examples: ["fable regression update"],
    },
    args: { baseline, current, json: JSON_FLAG },
    async run({ args }) {
      const report = (await open(args)).update();
      const status = show(report, args.json);
      if (report.passed) talk.info("The baseline now holds the current numbers.");
      return status;
    },
  }),
});
