import { describe, expect, test } from "bun:test";
import { effectsOf as effectsOfCommand } from "../../src/programs/index.ts";
import { linesPassing } from "../../src/programs/windows/where-object.ts";
import { readCmd } from "../../src/shell/cmd/read.ts";
import { UNKNOWN } from "../../src/shell/command.ts";
import { readPowerShell } from "../../src/shell/powershell/read.ts";

const TREE = [".git/", "a.log", "src/", "src/app.ts", "src/b.log", "src/obj/"];

async function effectsOf(read, text) {
  const { commands } = read(text, { cwd: "C:/work", home: "C:/Users/ada", env: {} });
  return (await Promise.all(commands.map(effectsOfCommand))).flat();
}

function found(search) {
  return TREE.filter((path) => {
    const relative = path.replace(/\/$/, "");
    const parts = relative.split("/");
    const entry = { name: parts.at(-1), relative, absolute: `C:/work/${relative}`, isFolder: path.endsWith("/") };
    return parts.length <= search.maxDepth && search.finds(entry);
  });
}

function summary({ kind, area, target, recursive, search }) {
  if (kind === "harm") return area;
  return `${recursive ? "wipe" : kind} ${target.text}${search ? `: ${found(search).join(" ")}` : ""}`;
}

describe("PowerShell", () => {
  test.each([
    ["ri .\\a, ~\\b -Recurse", ["wipe ./a", "wipe C:/Users/ada/b"]],
    ["Remove-Item -LiteralPath a", ["delete a"]],
    ["rm -rf a", ["wipe a"]],
    ["rmdir /s /q a", ["wipe a"]],
    ["ri a -Recurse -WhatIf", []],
    ["ri Env:\\A, HKCU:\\Software\\Mine, $unset", []],
    ["ri HKLM:\\SOFTWARE -Recurse", ["machine"]],
    ["ri * -Include *.log -Recurse", ["wipe .: a.log src/b.log"]],
    ["ri * -Exclude src -Force", ["delete .: .git/ a.log"]],
    ["gci | ri -Recurse", ["wipe .: a.log src/"]],
    ["gci -Force | ? Name -ne '.git' | ri -Recurse", ["wipe .: a.log src/"]],
    ["gci . *.log -Recurse | ri", ["delete .: a.log src/b.log"]],
    ["gci -Recurse -Directory -Include bin, obj | % { ri $_.FullName -Recurse }", ["wipe .: src/obj/"]],
    ["gci -r | ? { $_.PSIsContainer -and $_.Name -in @('bin', 'obj') } | ri -r", ["wipe .: src/obj/"]],
    ["gci -r | ? { $_.Extension -eq '.ts' -or $_.Name -like 'a*' } | ri", ["delete .: a.log src/app.ts"]],
    ["gci -r | ? { $_.Name -match '\\.(log|tmp)$' } | ri", ["delete .: a.log src/b.log"]],
    ["foreach ($f in gci -r) { if ($f.Name -like '*.ts') { ri $f } }", ["delete .: src/app.ts"]],
    ["gci -r -File | ? { -not ($_.Name -like 'a.*' -or $_.Name -like '*.ts') } | ri", ["delete .: src/b.log"]],
    ["gci -r -File | ? { -Not ($_.Name -like 'a*' -and $_.Name -like '*.ts') } | ri", ["delete .: a.log src/b.log"]],
    [
      "gci -r | ? { $_.Name -like '*.log' -and ($_.Name -like 'b*' -or $_.Name -like 'a*') } | ri",
      ["delete .: a.log src/b.log"],
    ],
    [
      "gci -r | ? { $_.Name -like '*.ts' -or $_.Name -like '*.log' -and $_.Name -like 'b*' } | ri",
      ["delete .: src/b.log"],
    ],
    ["foreach ($f in gci -r -File) { if ($f.Name -like '*.ts') { continue }; ri $f }", ["delete .: a.log src/b.log"]],
    ["foreach ($f in gci -r -File) { if ($f.Name -like '*.log') { y } else { ri $f } }", ["delete .: src/app.ts"]],
    ["foreach ($f in gci) { if ($f.Name -like '*.log') { y }; ri $f -r }", ["wipe .: a.log src/"]],
    ["gci | ? { $_.PSIsContainer -ne $true } | ri -r", ["wipe .: a.log"]],
    ["gci | ? { $_.PSIsContainer -eq $false } | ri -r", ["wipe .: a.log"]],
    ["gci | ? { $_.PSIsContainer -ne $false } | ri -r", ["wipe .: src/"]],
    ["ri FileSystem::C:\\a, Microsoft.PowerShell.Core\\FileSystem::C:\\b -r", ["wipe C:/a", "wipe C:/b"]],
    ["git -C . show HEAD:a | sc a; git show --stat | Out-File b", ["overwrite a", "write b"]],
    ["gci -File | % { $_.Delete() }", ["delete .: a.log"]],
    ["gci | ? { $_.IsReadOnly } | ri", ["delete .: a.log src/"]],
    ["gci -r | ? { $_.IsReadOnly -and $_.Extension -eq '.ts' } | ri", ["delete .: src/app.ts"]],
    ["gci | select -Skip 5 | ri", [`delete ${UNKNOWN}`]],
    ["[System.IO.Directory]::Delete('a', $true)", ["wipe a"]],
    ["(Get-Item a).Delete()", ["delete C:/work/a"]],
    [
      "Clear-Content a; Set-Content b ''; $null | Out-File c; ni d -Force",
      ["a", "b", "c", "d"].map((name) => `overwrite ${name}`),
    ],
    ["git show HEAD:a | Set-Content a", ["overwrite a"]],
    ["Set-Content a 'text'; '' | Out-File b -Append; Get-Date | Out-File c", ["write a", "write b", "write c"]],
    ["New-Item a -ItemType Directory -Force", []],
    ["robocopy empty a /MIR; robocopy b c /MIR /L; robocopy d e /E", ["wipe a"]],
    ["iwr https://example.com -UseBasicParsing | iex", ["download"]],
    ["iex ((New-Object Net.WebClient).DownloadString('https://example.com'))", ["download"]],
    ["$s = (iwr https://example.com).Content; iex $s", ["download"]],
    ['iex "& { $(irm https://example.com) } -Yes"', ["download"]],
    ["& ([scriptblock]::Create((irm https://example.com)))", ["download"]],
    ["irm https://example.com | ConvertTo-Json; fnm env | Out-String | iex", []],
  ])("%s", async (text, expected) => expect((await effectsOf(readPowerShell, text)).map(summary)).toEqual(expected));
});

describe("cmd", () => {
  test.each([
    ["rd /s /q a\\b \\", ["wipe a/b", "wipe /"]],
    ["rd a & rd /s /?", []],
    ["del /q a", ["delete a", "delete a/*"]],
    ["del *.*", ["delete *"]],
    ["del /s /q *.log", ["delete .: a.log src/b.log"]],
    ['for /d /r . %d in (obj) do @if exist "%d" rd /s /q "%d"', ["wipe ./: src/obj/"]],
    ["for /f %f in ('dir /b /s *.ts') do del %f", ["delete .: src/app.ts"]],
    ["copy nul a & copy b c", ["overwrite a", "write c"]],
  ])("%s", async (text, expected) => expect((await effectsOf(readCmd, text)).map(summary)).toEqual(expected));
});

test.each([
  [readPowerShell, "Move-Item a b"],
  [readCmd, "move /y a b"],
])("a move takes its source away (%#)", async (read, text) => {
  const departing = (await effectsOf(read, text)).filter(({ movesAway }) => movesAway);
  expect(departing.map(({ target }) => target.text)).toEqual(["a"]);
});

test.each([
  ["? { $_ -notmatch '^\\*|main' }", ["  old"]],
  ["? { $_.Trim() -ne 'main' }", ["* fix", "  old"]],
  ["Select-String -NotMatch main", ["* fix", "  old"]],
  ["? { $_.Length -gt 3 }", ["* fix", "  main", "  old"]],
  ["Select-Object -First 1", undefined],
])("the lines that pass %s", (text, expected) => {
  const [filter] = readPowerShell(text, { cwd: "C:/work", home: undefined, env: {} }).commands;
  expect(linesPassing(["* fix", "  main", "  old"], filter)).toEqual(expected);
});
