import { expect, test } from "bun:test";
import { parseBaseline, withValues } from "../../../src/rounds/pdca/baseline.ts";
import { compare } from "../../../src/rounds/pdca/compare.ts";
import { readGoalTree } from "../../../src/rounds/pdca/goal-tree.ts";
import { readOutput } from "../../../src/rounds/pdca/measure.ts";
import { readAsset } from "../../../src/system/self.ts";
import { FILLED_GOAL_TREE } from "../round.ts";

const withKeys = (...keys) => `metrics:\n  size:\n${keys.map((key) => `    ${key}\n`).join("")}`;
const BASE = ["command: true", "direction: lower"];

test("the template has no metrics, and its examples work once uncommented", () => {
  const template = readAsset("templates/BASELINE.yaml");
  expect(parseBaseline(template)).toEqual({ metrics: [], problems: [] });
  const { metrics, problems } = parseBaseline(template.replace(/^ {2}# ?/gm, "  "));
  expect([metrics.map(({ value }) => value), problems]).toEqual([[48200, 81.5], []]);
});

test.each([
  [withKeys(...BASE, "tolerence: 2"), 5, 'Did you mean "tolerance"'],
  ["round: 3\nmetrics:\n", 1, 'unknown key "round"'],
  ["version: 2\n", 1, "newer fable"],
  ["metrics:\n  - name: size\n", 2, '"name: value" pairs'],
  [withKeys("direction: lower"), 2, "command is missing"],
  [withKeys("command: x", "direction: down"), 4, "lower or higher"],
  [withKeys(...BASE, "value: 12,5"), 5, "must be a number"],
  [withKeys(...BASE, "tolerance: -1%"), 5, "negative"],
  [withKeys(...BASE, "pattern: '('"), 5, "cannot be used"],
  [withKeys(...BASE, "pattern: [0-9]"), 5, "in quotes"],
  [withKeys(...BASE, "direction: higher"), 5, "not valid YAML"],
])("%j is not understood", (source, line, message) => {
  expect(parseBaseline(source).problems).toEqual([{ line, message: expect.stringContaining(message) }]);
});

test.each([
  [withKeys(...BASE, "value:   1.10  # bytes"), withKeys(...BASE, "value:   7  # bytes")],
  [withKeys(...BASE, "value: '3'"), withKeys(...BASE, "value: 7")],
  [withKeys("value: # later", ...BASE), withKeys("value: 7 # later", ...BASE)],
  [withKeys(...BASE).replaceAll("\n", "\r\n"), withKeys(BASE[0], "value: 7", BASE[1]).replaceAll("\n", "\r\n")],
  [
    "metrics:\r size:\r  command:\u00a0x\r  direction: lower",
    "metrics:\r size:\r  command:\u00a0x\r  value: 7\r  direction: lower",
  ],
  ["metrics: {size: {command: x, direction: lower}}", "metrics: {size: {command: x, value: 7, direction: lower}}"],
])("updating %j touches only the value", (source, expected) => {
  expect(withValues(source, new Map([["size", 7]]))).toBe(expected);
});

test("an update that would move another key through an anchor is refused", () => {
  expect(() => withValues(withKeys(...BASE, "value: &v 1", "target: *v"), new Map([["size", 7]]))).toThrow("anchors");
});

test.each([
  ["lower", 100, "5%", 105, "ok"],
  ["lower", 100, "5 %", 105.01, "regressed"],
  ["lower", 0.1, "0.2", 0.30000000000000004, "ok"],
  ["lower", 0, "10%", 1, "regressed"],
  ["lower", 100, "0", 99, "improved"],
  ["higher", 80, "1", 79, "ok"],
  ["higher", 80, "1", 78.9, "regressed"],
  ["higher", -100, "5%", -104, "ok"],
  ["higher", "", "1", 3, "new"],
])("%s is better, from %p within %s to %p: %s", (direction, value, tolerance, current, status) => {
  const source = withKeys("command: x", `direction: ${direction}`, `value: ${value}`, `tolerance: ${tolerance}`);
  expect(compare(parseBaseline(source).metrics[0], { value: current }).status).toBe(status);
});

test.each([
  [{}, "> build 1.0.0\n  48,200 bytes\r\n", 48200],
  [{}, "p95: \x1b[32m-1.5e2\x1b[0mms", -150],
  [{}, "0", 0],
  [{}, "", undefined],
  [{}, "NaN", undefined],
  [{}, "12,5", undefined],
  [{}, "3 of 4", undefined],
  [{ pattern: "total (\\S+)%" }, "total 1%\ntotal 81.5%", 81.5],
  [{ pattern: "total(\\d*)" }, "total", undefined],
  [{ pattern: "total" }, "12", undefined],
  [{ json: "runs[0].mean" }, '> bench\n{"runs":\n[{"mean":0.25}]}', 0.25],
  [{ json: "mean" }, '{"mean":null}', undefined],
  [{ json: "mean" }, "{}", undefined],
])("%j reads %j as %p", (how, output, value) => {
  expect(readOutput(how, output, output)).toEqual(value === undefined ? { error: expect.any(String) } : { value });
});

test.each([
  [FILLED_GOAL_TREE, 0],
  ["**Objective:** faster\n**Baseline targets:** 90 ms\nDependencies: none\n## Sign-off: Dana", 0],
  ["## 目标树\n更快\n## 基线目标\n90 毫秒\n## 依赖\n无\n## 签字\n小王", 0],
  [FILLED_GOAL_TREE.replace("Dana, 2026-03-01", "Approved by: Dana\nDate: <date>"), 0],
  [FILLED_GOAL_TREE.replace("- A smaller bundle", "### A smaller bundle"), 0],
  [FILLED_GOAL_TREE.replace("Dana, 2026-03-01", "- [ ] Approved by Dana"), 1],
  [FILLED_GOAL_TREE.replace("Dana, 2026-03-01", "- Name: ____\n- Date: YYYY-MM-DD"), 1],
  [FILLED_GOAL_TREE.replace("- size: from 100 to 90", "| metric | target |\n|---|---|\n| <name> | |"), 1],
  [readAsset("templates/GOAL_TREE.md"), 4],
  ["", 4],
])("goal tree %#", (source, gaps) => expect(readGoalTree(source)).toHaveLength(gaps));
