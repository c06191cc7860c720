import { expect, test } from "bun:test";
import { readAsset } from "../../../src/system/self.ts";
import { round } from "../../rounds/round.ts";

test("each finding has its file and line", () => {
  const ledger = [
    "TIER: fast",
    "- [ ] 1. take the latest figures",
    "- [ ] 2. filter -- acceptance: `<command>`",
    "- [ ] 3. 写测试",
    "- [x] 4. writer -- evidence: ok",
    "- [~] 4. xlsx",
    "[ ] lost",
  ].join("\n");
  const { sandbox } = round(ledger, {
    "docs/SPEC.md": `${readAsset("templates/SPEC.md")}The cache is cold.\n`,
    ".fable/.pdca_enabled": "",
    ".fable/BASELINE.yaml": "metrics:\nowner: Dana\n",
  });
  const { exitCode, stdout } = sandbox.fable(["lint"]);
  expect(exitCode).toBe(1);
  expect(stdout.match(/^[^ ]+/gm)).toEqual([
    expect.stringMatching(/^docs\/SPEC.md:\d+:$/),
    ...[1, 2, 3, 5, 6, 6, 7].map((line) => `.fable/LEDGER.md:${line}:`),
    ".fable/GOAL_TREE.md:1:",
    ".fable/BASELINE.yaml:2:",
  ]);
  expect(sandbox.fable(["lint", "project", "--json"], { cwd: ".." }).json().findings[2]).toEqual({
    file: "project/.fable/LEDGER.md",
    line: 2,
    message: expect.stringContaining("card 1 names no acceptance"),
  });
});

test.each([
  [readAsset("templates/LEDGER.md"), readAsset("templates/SPEC.md")],
  ["- [ ] a -- acceptance: `make`\n- [x] b -- evidence: 9 tests pass\n", "# Spec\n缓存是冷的 [实测]\n"],
])("clean files pass (%#)", (ledger, spec) => {
  expect(round(ledger, { "docs/SPEC.md": spec }).sandbox.fable(["lint"])).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a folder that does not exist is wrong usage", () => {
  expect(round("").sandbox.fable(["lint", "nowhere"]).exitCode).toBe(2);
});
