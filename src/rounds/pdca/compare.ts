import type { Metric } from "./baseline.ts";
import { showNumber } from "./baseline.ts";
import type { Reading } from "./measure.ts";

/** One row of the table, and of `--json`. */
export interface Comparison {
  readonly name: string;
  readonly status: "ok" | "improved" | "new" | "regressed" | "failed";
  readonly baseline: number | null;
  readonly current: number | null;
  readonly delta: number | null;
  /** As typed: `2%` or `500`. */
  readonly tolerance: string;
  readonly target: number | null;
  readonly targetMet: boolean | null;
  readonly error: string | null;
}

/** Keeps a change of exactly the tolerance from failing on the rounding of binary fractions. */
const ROUNDING = 4 * Number.EPSILON;

function statusOf({ value, direction, tolerance }: Metric, current: number): Comparison["status"] {
  if (value === undefined) return "new";
  const loss = direction === "lower" ? current - value : value - current;
  const allowed = tolerance.percent ? (Math.abs(value) * tolerance.amount) / 100 : tolerance.amount;
  if (loss - allowed > ROUNDING * Math.max(Math.abs(value), Math.abs(current))) return "regressed";
  return loss < 0 ? "improved" : "ok";
}

export function compare(metric: Metric, reading: Reading = { error: "it was not collected" }): Comparison {
  const { name, value, target, direction, tolerance } = metric;
  const current = "value" in reading ? reading.value : undefined;
  const isMet = (goal: number, now: number): boolean => (direction === "lower" ? now <= goal : now >= goal);
  return {
    name,
    status: current === undefined ? "failed" : statusOf(metric, current),
    baseline: value ?? null,
    current: current ?? null,
    delta: current === undefined || value === undefined ? null : Number(showNumber(current - value)),
    tolerance: `${tolerance.amount}${tolerance.percent ? "%" : ""}`,
    target: target ?? null,
    targetMet: target === undefined || current === undefined ? null : isMet(target, current),
    error: "error" in reading ? reading.error : null,
  };
}

export function namesWith(rows: readonly Comparison[], status: Comparison["status"]): string[] {
  return rows.filter((row) => row.status === status).map(({ name }) => name);
}
