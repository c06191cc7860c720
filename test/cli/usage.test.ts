import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { version } from "../../package.json";
import { allCommands, defineCommand } from "../../src/cli/kit/command.ts";
import { parseInput } from "../../src/cli/kit/parse.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { Sandbox } from "../support/sandbox.ts";

const sample = defineCommand({
  summary: "",
  examples: [],
  operands: [{ name: "JOB", description: "" }],
  afterDashes: { name: "COMMAND", description: "" },
  flags: {
    max: { type: "number", value: "N", whole: true, minimum: 1, description: "" },
    note: { type: "list", value: "TEXT", description: "" },
    scope: { type: "choice", choices: ["user", "project"], description: "" },
    yes: { type: "boolean", short: "y", description: "" },
  },
  run: () => 0,
});

test("reads flags, repeats, text that starts with a dash, and the words after --", () => {
  expect(parseInput(["--max=3", "job", "-y", "--note", "- a=b", "--note=--x", "--", "ls", "--help"], sample)).toEqual({
    flags: { max: 3, note: ["- a=b", "--x"], scope: undefined, yes: true },
    operands: ["job"],
    afterDashes: ["ls", "--help"],
  });
});

test.each([
  ["--mxa 3 job", 'Unknown flag --mxa. Did you mean "--max"?'],
  ["job --max --yes", "--max needs a value."],
  ["job --max 1.5", "--max must be a whole number, 1 or more"],
  ["job --max 0", "--max must be a whole number, 1 or more"],
  ["job --max 1 --max 2", "--max is given twice."],
  ["job --scope projekt", 'Did you mean "project"?'],
  ["job --scope global", /not "global"\.$/],
  ["job --yes=no", "--yes takes no value."],
  ["--yes", "JOB is missing."],
  ["two words", 'Unexpected argument "words"'],
])("refuses %s", (line, message) => {
  expect(() => parseInput(line.split(" "), sample)).toThrow(message);
});

test("every command has plain help with examples, refuses an unknown flag, and writes nothing for either", async () => {
  const sandbox = new Sandbox();
  for (const [path, node] of [[[], rootCommand], ...(await allCommands(rootCommand))]) {
    const help = sandbox.fable([...path, "--help"]);
    expect([path, help.exitCode, help.stdout.includes("\x1b")]).toEqual([path, 0, false]);
    expect(help.stdout).toMatch("commands" in node ? /COMMANDS.*EXAMPLES\s+fable /s : /EXAMPLES\s+fable /);
    const [aboveExamples] = help.stdout.split("EXAMPLES");
    expect(aboveExamples.split("\n").filter((line) => line.length > 100)).toEqual([]);
    expect(sandbox.fable([...path, "--no-such-flag"])).toMatchObject({ exitCode: 2, stdout: "" });
  }
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test.each([
  ["udno", 'Did you mean "undo"?'],
  ["save", 'Did you mean "checkpoint save"?'],
  ["list", 'Did you mean "card list" or "checkpoint list"?'],
  ["version", 'Did you mean "--version"?'],
  ["--verison", 'Did you mean "--version"?'],
  ["--json status", "Flags go after the command."],
  ["card --version", "Unknown flag --version. Flags go"],
  ["remember Pools", "Name one of: decision, lesson"],
  ["allow 9d3959", "types it as a prompt in Claude Code"],
])("`fable %s` is told what was meant", (line, hint) => {
  expect(new Sandbox({ git: false }).fable(line.split(" "))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(hint),
  });
});

test.skipIf(!existsSync("/dev/full"))("a result that cannot be written is a failure, and a closed pipe is none", () => {
  const sandbox = new Sandbox({ files: { ".fable/LEDGER.md": "- [ ] A card\n".repeat(5000) } });
  const inShell = (line) => sandbox.run(["bash", "-o", "pipefail", "-c", line]);
  const stderr = "error: Could not write the output: the disk is full.\n";
  for (const line of ["card list --json", "--version", "init"])
    expect(inShell(`fable ${line} >/dev/full`)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(stderr) });
  expect(inShell("fable card list --json | head -1")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(inShell("fable check -- 'seq 100000; seq 100000 >&2' 2>&1 | head -1").exitCode).toBe(0);
});

test("prints its version, and runs nothing from the folder that it starts in", () => {
  const files = {
    "bunfig.toml": 'preload = ["./planted.ts"]',
    "planted.ts": 'console.log("planted")',
    ".env": "FABLE_STATE_DIR=stolen",
  };
  const sandbox = new Sandbox({ files });
  expect(sandbox.fable(["--version"]).stdout).toBe(`${version}\n`);
  sandbox.fable(["hook"], { input: '{"hook_event_name":"Stop"}' });
  expect([sandbox.exists("stolen"), sandbox.exists(sandbox.state)]).toEqual([false, true]);
});
