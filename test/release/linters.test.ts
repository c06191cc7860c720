import { expect, test } from "bun:test";
import { CHECKOUT } from "../../scripts/compile.ts";

for (const [program, flags, pattern] of [
  ["shellcheck", ["-x"], "scripts/**/*.sh"],
  ["actionlint", [], ".github/workflows/*.yml"],
]) {
  test.skipIf(!Bun.which(program))(`${pattern} is clean under ${program}`, () => {
    const files = [...new Bun.Glob(pattern).scanSync({ cwd: CHECKOUT, dot: true })];
    const run = Bun.spawnSync([program, ...flags, ...files], { cwd: CHECKOUT });
    expect(files).not.toBeEmpty();
    expect([run.exitCode, `${run.stdout}${run.stderr}`]).toEqual([0, ""]);
  });
}
