import { describe, expect, test } from "bun:test";
import { literal, texts, UNKNOWN } from "../../../src/shell/command.ts";
import { tidyPath } from "../../../src/shell/paths.ts";
import { powerShellScript } from "../../../src/shell/powershell/launch.ts";
import { readPowerShell } from "../../../src/shell/powershell/read.ts";

const here = tidyPath(import.meta.dir);
const read = (text) => readPowerShell(text, { cwd: here, home: "C:\\Users\\ada", env: { Set: "yes" } });
const runsOf = (text, program = "x") => read(text).commands.filter((command) => command.program === program);
const raw = String.raw;

describe("the arguments that a program receives", () => {
  test.each([
    [
      raw`x $HOME ~\a $env:userprofile $ENV:SET $env:windir`,
      ["C:\\Users\\ada", "C:\\Users\\ada\\a", "C:\\Users\\ada", "yes", "C:\\Windows"],
    ],
    [`$Dir = 'a'; x "$dir/b" '$dir' $DIR`, ["a/b", "$dir", "a"]],
    ["$home = 'out'; x $home", ["C:\\Users\\ada"]],
    ["$a = 'p', 'q'; $a += 'r'; x $a $a[-1] \"$a\"", ["p", "q", "r", "r", "p q r"]],
    ["$a = @(); $a += 'p'; $a += 'q'; x $a (@('r') + 's')", ["p", "q", "r", "s"]],
    ["foreach ($a in @('p')) { x ($a + 'q') }", ["pq"]],
    ["x ('a' + 'b') ('{1}/{0}' -f 'c', 'd') ('e', 'f' -join '-')", ["ab", "d/c", "e-f"]],
    ["x (Join-Path a b c) (Split-Path a/b/c) (Split-Path a/b -Leaf)", ["a/b/c", "a/b", "b"]],
    ["x $PWD.Path (Get-Location) (Resolve-Path fixtures)", [here, here, `${here}/fixtures`]],
    ["x ([IO.Path]::Combine('a', 'b')) ([Environment]::GetFolderPath('UserProfile'))", ["a/b", "C:\\Users\\ada"]],
    ["$t = @{ Out = 'a' }; x $t.out $t['OUT']", ["a", "a"]],
    ["x (Get-Date) pods,jobs -v:q", [UNKNOWN, "pods,jobs", "-v:q"]],
    ["x --% $a ; b", ["$a", ";", "b"]],
    ["function f($p, $q = 'b') { x $p $q }; f a", ["a", "b"]],
    ["function f { param([switch]$Force, $p) x $p }; f -Force a", ["a"]],
    ["$b = { x $args }; & $b a b", ["a", "b"]],
    ["$c = 'x'; & $c a", ["a"]],
    ["$v = 'a'; iex 'x $v'", ["a"]],
    ["'x a' | Invoke-Expression", ["a"]],
    ["& ([scriptblock]::Create('x a'))", ["a"]],
    ["Set-Alias y x; y a", ["a"]],
    [raw`Start-Process C:\bin\X.exe -ArgumentList 'a', '"b c"' -Wait`, ["a", "b c"]],
    ["x a; if (", ["a"]],
    ['if ($dir) { x "$dir/a" }', [`${UNKNOWN}/a`]],
  ])("%s", (text, expected) => {
    expect(runsOf(text).map(({ args }) => texts(args))).toEqual([expected]);
  });
});

test.each([
  "rm -r -fo a, b",
  "RI -Rec -Force -Pa a,b",
  "del -Recurse:$true -Force -WhatIf:$false a, b",
  "'a', 'b' | Microsoft.PowerShell.Management\\Remove-Item -Recurse -Force",
  "$p = @{ Recurse = $true; Force = $true; Path = 'a', 'b' }; rmdir @p",
])("a cmdlet has one spelling: %s", (text) => {
  expect(texts(runsOf(text, "remove-item")[0].args)).toEqual(["-recurse", "-force", "-path:a", "-path:b"]);
});

test.each(["foreach ($d in 'a', 'b') { x $d }", "@('a', 'b') | % { x $_ }", "('a', 'b').ForEach({ x $PSItem })"])(
  "a loop runs once for each item: %s",
  (text) => expect(runsOf(text).map(({ args }) => args[0].text)).toEqual(["a", "b"]),
);

test.each([
  ["if (y) { $d = 'a' } else { $d = 'b' }; x $d", ["a", "b"]],
  ["$d = 'a'; if (y) { $d = 'b' } elseif (z) { $d = 'c' }; x \"$d/e\"", ["a/e", "b/e", "c/e"]],
  ["$d = 'a'; switch (y) { 1 { $d = 'b'; break } default { $d = 'c' } }; x $d", ["b", "c"]],
  ["$d = if (y) { 'a' } else { 'b' }; $e = Join-Path $d c; x $e", ["a/c", "b/c"]],
  ["$d = 'a'; if (y) { $d = 'b' } else { x $d }", ["a"]],
  ["$d = 'a'; if (y) { $d = 'b' } else { throw 'no' }; x $d", ["b"]],
  ["$d = $null; foreach ($c in 'a') { if (y) { $d = $c; break } }; x $d", ["a"]],
  ["$d = 'a'; try { $d = 'b' } catch { }; x $d; x $d", ["b", "b"]],
  ['if (-not $d) { exit }; x "$d/a"', [`${UNKNOWN}/a`]],
])("a command is read with each value that branches leave: %s", (text, expected) => {
  expect(runsOf(text).map(({ args }) => args[0].text)).toEqual(expected);
});

test("reading with a second value repeats no other command", () => {
  const { commands } = read("a; if (b) { $d = 1 } else { $d = 2 }; x $d; c");
  expect(commands.map(({ program }) => program)).toEqual(["a", "b", "x", "x", "c"]);
});

test.each(["Write-Host 'x; x'", "y # x", "<# x #>", "$b = { x }", "function f { x }", "y @'\nx\n'@"])(
  "data is not run: %j",
  (text) => expect(runsOf(text)).toEqual([]),
);

test.each([
  ["cd fixtures; x", `${here}/fixtures`],
  ["cd missing; x", here],
  ["cd missing && x", `${here}/missing`],
  ["cd missing -ErrorAction Stop; x", `${here}/missing`],
  ["mkdir made; cd made; x", `${here}/made`],
  ["pushd ..; popd; x", here],
  ["cd (y); x", undefined],
  ["cd C:/a && D: && x", "D:/"],
  ["cd C:/a && D: && cd C: && x", "C:/a"],
])("the folder after %s", (text, cwd) => expect(runsOf(text)[0].cwd).toBe(cwd));

test.each([
  ["y; x", true],
  ["x && y", true],
  ["x; y", false],
  ["x || y", false],
  ["x | y", false],
  ["y (x)", false],
])("whether x decides the status of %s", (text, decides) => expect(runsOf(text)[0].decidesStatus).toBe(decides));

test("an unset variable is empty, and named", () => {
  expect(runsOf('x "$out/*"')[0].args[0]).toMatchObject({ text: "/*", glob: true, assumedEmpty: ["out"] });
});

test("piped text, redirections and settings reach the command", () => {
  expect(runsOf(raw`$env:mode = 'test'; 'a' | x >> logs\b 2>$null`)[0]).toMatchObject({
    input: "a",
    env: { MODE: "test" },
    redirects: [{ mode: "append", target: { text: "logs/b" } }],
  });
});

test("a block sent to another computer is remote", () => {
  expect(runsOf("Invoke-Command -ComputerName web { x }")[0].place).toBe("remote");
});

test("a backslash does not escape a quote, so cmd is handed the root", () => {
  const [cmd] = runsOf(raw`cmd /c "rd /s /q \"D:\My Projects\app\""`, "cmd");
  expect(texts(cmd.args)).toEqual(["/c", "rd /s /q \\ D:\\My Projects\\app\\"]);
});

test.each([
  [["-NoProfile", "-ExecutionPolicy", "Bypass", "-Command", "x", "a"], "x a"],
  [["-nop", "-w", "hidden", "x a"], "x a"],
  [["-enc", Buffer.from("x a", "utf16le").toString("base64")], "x a"],
  [["-File", "x.ps1"], undefined],
  [["-Command", "-"], undefined],
])("the script of pwsh %j", (args, script) => expect(powerShellScript(args.map(literal))).toBe(script));
