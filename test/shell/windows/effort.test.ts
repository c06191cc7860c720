import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { readCmd } from "../../../src/shell/cmd/read.ts";
import { readPowerShell } from "../../../src/shell/powershell/read.ts";

const surroundings = { cwd: "C:/work", home: "C:/Users/ada", env: {} };
const PIECES = [
  ..."(){}[]'\"`^$@%!&|;,.:=<>#*\\/-+~ \n",
  ..."$( @( @{ @' '@ <# #> :: && --% -f -join -Path $a $_ $env:a %a% %%a 1 /s /r /f".split(" "),
  ..."if else for foreach in do switch function param try catch iex ri gci cd set call start exist constructor"
    .split(" ")
    .map((word) => `${word} `),
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));

describe.each([
  ["PowerShell", readPowerShell],
  ["cmd", readCmd],
])("the %s reader", (_name, read) => {
  test("reads any text, and keeps the command that came before it", () => {
    const keepsFirst = (text) => read(`first\nsecond ${text}`, surroundings).commands[0].program === "first";
    fc.assert(fc.property(fc.oneof(soup, fc.string({ unit: "binary" })), keepsFirst), { seed: 1, numRuns: 2000 });
  });

  test.each(PIECES)("comes to an end on a long run of %j", (piece) => {
    expect(read(piece.repeat(20_000), surroundings).commands.length).toBeLessThanOrEqual(10_000);
  });

  test("refuses deep nesting and too many commands", () => {
    expect(read(`${"(".repeat(100)}x`, surroundings).unreadable).toContain("nested");
    expect(read("x\n".repeat(10_001), surroundings).unreadable).toContain("commands");
  });
});

test.each([
  [readPowerShell, `$a = 'aa'; ${'$a = "$a$a"; '.repeat(60)}`],
  [readPowerShell, `$a = 1, 2; ${"$a += $a; ".repeat(60)}`],
  [readPowerShell, `$a = 1,2,3,4,5,6,7,8,9; ${"foreach ($i in $a) {".repeat(12)}`],
  [readPowerShell, "$a = 'iex $a'; iex $a"],
  [readCmd, `set aa=x\n${"set aa=%aa%%aa%\n".repeat(60)}`],
  [readCmd, `${"for %a in (1 2 3 4 5 6 7 8 9) do ".repeat(12)}rem`],
])("a small text that expands without end is refused (%#)", (read, text) => {
  expect(read(text, surroundings).unreadable).toBeString();
});
