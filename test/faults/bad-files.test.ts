import { expect, test } from "bun:test";
import { join } from "node:path";
import { treeOf } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const DEEP = `{"deep": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`;

test.each(["card add One", "checkpoint save --goal One", "remember lesson One", "init"])(
  "%s says so when .fable is a file",
  (line) => {
    const sandbox = new Sandbox({ files: { ".fable": "mine\n" } });
    const stderr = expect.stringContaining(".fable is a file where a folder is needed");
    expect(sandbox.fable(line.split(" "))).toMatchObject({ exitCode: 1, stderr });
    expect(sandbox.read(".fable")).toBe("mine\n");
  },
);

test("hooks work as in any project when .fable is a file", () => {
  const session = new Session(new Sandbox({ files: { ".fable": "mine\n" } }));
  expect([session.start(), session.prompt(), session.stop()].map(({ stdout }) => stdout)).toEqual(["", "", ""]);
  expect(session.sandbox.exists(join(session.sandbox.state, "incidents.jsonl"))).toBe(false);
});

test.each(["install --scope project", "uninstall --scope project", "init", "doctor"])(
  "%s names settings that are nested 50,000 levels deep",
  (line) => {
    const settings = line === "init" ? ".claude/settings.local.json" : ".claude/settings.json";
    const sandbox = new Sandbox({ files: { [settings]: DEEP } });
    const { exitCode, stdout, stderr } = sandbox.fable(line.split(" "));
    expect(stdout + stderr).toContain("line 1, column 509: nested more than 500 levels deep");
    expect([exitCode, sandbox.git("status", "--porcelain")]).toEqual([1, ""]);
  },
);

test("a config nested as deep is named, and the guard still judges", () => {
  const session = new Session(new Sandbox({ files: { ".fable/config.jsonc": DEEP } }));
  expect(session.prompt().forUser).toMatch(/config\.jsonc.* is ignored/);
  expect(session.beforeCommand("rm -rf /").decision).toBe("deny");
});

test.skipIf(process.platform === "win32")("an install that is rolled back leaves no backup", () => {
  const sandbox = new Sandbox({ files: { ".claude/settings.json": "{}\n", ".claude/workflows": "in the way\n" } });
  const before = treeOf(sandbox.home);
  const stderr = expect.stringContaining("Nothing was changed");
  expect(sandbox.fable(["install", "--scope", "project"])).toMatchObject({ exitCode: 1, stderr });
  expect(treeOf(sandbox.home)).toEqual(before);
});

test("terminal escapes in a logged command do not reach the terminal", () => {
  const session = new Session(new Sandbox());
  session.beforeCommand("rm -rf / '\x1b]0;title\x07\x1b[2J\x9b2J'");
  const { stdout } = session.sandbox.fable(["log"]);
  expect(stdout).toContain("rm -rf /");
  expect(["\x1b", "\x07", "\x9b"].filter((control) => stdout.includes(control))).toEqual([]);
});

test("--json keeps control characters whole, and escapes every one", () => {
  const name = "a\x1b[2J\x9b2J\x7f";
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": JSON.stringify({ checks: { [name]: "true" } }) } });
  const run = sandbox.fable(["status", "--json"]);
  expect(run.stdout).not.toMatch(/[^\P{Cc}\n]/u);
  expect(run.json().checks[0].name).toBe(name);
});

test.each([
  ["card add One", ".LEDGER.md.4242.fable-tmp"],
  ["remember lesson One", ".LESSONS.md.4242.fable-tmp"],
  ["checkpoint save --goal One", ".CHECKPOINT.md.4242.fable-tmp"],
  ["checkpoint save --goal One", "checkpoints/.2026-03-01T14-05-00-000Z-3a2d98.md.4242.fable-tmp"],
])("%s removes the %s that a killed one left", (line, name) => {
  const sandbox = new Sandbox({ files: { ".fable/CHECKPOINT.md": "Old\n", [`.fable/${name}`]: "half" } });
  expect([sandbox.fable(line.split(" ")).exitCode, sandbox.exists(`.fable/${name}`)]).toEqual([0, false]);
});

test("a card that Windows PowerShell appended in another encoding is named with that cause", () => {
  const ledger = Buffer.concat([Buffer.from("- [ ] 1. One\r\n"), Buffer.from("- [ ] 2. Two\r\n", "utf16le")]);
  const { exitCode, stdout } = new Sandbox({ files: { ".fable/LEDGER.md": ledger } }).fable(["lint"]);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("appended as UTF-16")]);
});
