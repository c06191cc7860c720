import { expect, test } from "bun:test";
import { cmdScript } from "../../../src/shell/cmd/launch.ts";
import { readCmd } from "../../../src/shell/cmd/read.ts";
import { literal, texts } from "../../../src/shell/command.ts";
import { parentPath, tidyPath } from "../../../src/shell/paths.ts";

const here = tidyPath(import.meta.dir);
const read = (text) => readCmd(text, { cwd: here, home: "C:\\Users\\ada", env: {} }).commands;
const spelled = (text) => read(text).map(({ program, args }) => [program, ...texts(args)].join("|"));

test.each([
  ['@RMDIR /S/Q "a b",c', ["rd|/S|/Q|a b|c"]],
  ["rd/s/q a", ["rd|/s|/q|a"]],
  ["a & b && c || d | e", ["a", "b", "c", "d", "e"]],
  ['a "b & c" d^&e', ["a|b & c|d&e"]],
  ["a 'b & c'", ["a|'b", "c'"]],
  ["echo rd /s /q a", ["echo|rd /s /q a"]],
  ["rem a & b\r\n:: c\r\nd", ["d"]],
  ['if not exist "a b" (c) else (d & e)', ["c", "d", "e"]],
  ['if /i "%A%"=="b" c', ["c"]],
  ["(\na\nb\n) & c", ["a", "b", "c"]],
  ['for %d in (a "b c") do x %d %~d\\y', ["x|a|a\\y", "x|b c|b|c\\y"]],
  ["x %UserProfile%\\a %SYSTEMROOT% 100%", ["x|C:\\Users\\ada\\a|C:\\Windows|100%"]],
  ['set "D=a"\nx %d% !D!', ["set|D=a", "x|a|a"]],
  ['call x a & start "" /wait y b', ["x|a", "y|b"]],
  ['"C:\\Program Files\\Git\\git.exe" status', ["git|status"]],
])("%j", (text, expected) => expect(spelled(text)).toEqual(expected));

test.each([
  ["cd .. && x", parentPath(here)],
  ["cd.. & x", parentPath(here)],
  ["cd missing & x", here],
  ["cd /d C:\\My Files && x", "C:/My Files"],
  ["pushd .. & popd & x", here],
])("the folder after %s", (text, cwd) => expect(read(text).at(-1).cwd).toBe(cwd));

test.each([
  ["D: && x", "D:/"],
  ["c: && x", "C:/work"],
  ["cd D:\\data && x", "C:/work"],
  ["cd D:\\data && d: && x", "D:/data"],
  ["cd /d D:\\data && C: && x", "C:/work"],
])("each drive keeps its own folder: %s", (text, cwd) => {
  expect(readCmd(text, { cwd: "C:/work", home: undefined, env: {} }).commands.at(-1).cwd).toBe(cwd);
});

test("an unset variable is empty, and named", () => {
  expect(read("rd /s %OUT%\\")[0].args[1]).toMatchObject({ text: "\\", assumedEmpty: ["OUT"] });
});

test("redirections and piped text reach the command", () => {
  expect(read('echo a| x b >"c d" 2>nul 2>&1')[1]).toMatchObject({
    args: [{ text: "b" }],
    input: "a",
    redirects: [{ mode: "write", target: { text: "c d" } }],
  });
});

test.each([
  [["/d", "/C", "a & b"], "a & b"],
  [["//c", "rd", "//s", "a b"], 'rd /s "a b"'],
  [["/ca & b"], "a & b"],
  [["/d/v:on/c", "a"], "a"],
  [["/crd", "/s", "a"], "rd /s a"],
  [["/?"], undefined],
])("the script of cmd %j", (args, script) => expect(cmdScript(args.map(literal))).toBe(script));
