import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { version } from "../../package.json";
import { markText } from "../../src/cli/kit/arguments.ts";
import { allCommands, defineCommand, runCommand } from "../../src/cli/kit/command.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

async function parse(words) {
  let values = {};
  const command = defineCommand({
    meta: { description: "", examples: [] },
    args: {
      job: { type: "positional", description: "" },
      command: { type: "positional", afterDashes: true, required: false, description: "" },
      max: { type: "string", alias: "n", number: { whole: true, minimum: 1 }, description: "" },
      note: { type: "string", multiple: true, description: "" },
      scope: { type: "enum", options: ["user", "project"], description: "" },
      client: { type: "enum", options: ["a", "b"], multiple: true, description: "" },
      yes: { type: "boolean", alias: "y", description: "" },
      "no-yes": { type: "boolean", description: "" },
    },
    run({ args }) {
      values = args;
      return 0;
    },
  });
  await runCommand(command, markText(words, command.args), command.args);
  return values;
}

test.each([
  [["--max=3", "job", "-y"], { job: "job", max: 3, yes: true, "no-yes": false, note: [], scope: undefined }],
  [["job", "-n=3", "--no-yes"], { max: 3, "no-yes": true }],
  [["--note", "- a=b", "--note=--x", "--note", "", "-1"], { job: "-1", note: ["- a=b", "--x", ""] }],
  [["- a bullet", "--note", "--no-one is here"], { job: "- a bullet", note: ["--no-one is here"] }],
  [["-", "--client", "a", "--client=b"], { job: "-", client: ["a", "b"] }],
  [["", "--", "ls", "--help", "--", "--no-yes"], { job: "", command: ["ls", "--help", "--", "--no-yes"] }],
])("reads %j", async (words, values) => {
  expect(await parse(words)).toMatchObject(values);
});

test.each([
  ["--mxa 3 job", 'Unknown flag --mxa. Did you mean "--max"?'],
  ["job --max --yes", "--max needs a value."],
  ["job --max 1.5", "--max must be a whole number, 1 or more"],
  ["job --max 0", "--max must be a whole number, 1 or more"],
  ["job --max 1 --max 2", "--max is given twice."],
  ["job --scope global", /global.*Expected one of: .*user/],
  ["job --client c --client a", "Expected one of"],
  ["job --yes --no-yes", "--yes cannot be used with --no-yes."],
  ["-- ls", "JOB is missing."],
  ["job --yes=no", "--yes takes no value."],
  ["--yes", "Missing required positional argument: JOB"],
  ["two words", 'Unexpected argument "words"'],
])("refuses %s", async (line, message) => {
  await expect(parse(line.split(" "))).rejects.toThrow(message);
});

test("every command has plain help with examples, refuses an unknown flag, and writes nothing for either", async () => {
  const sandbox = new Sandbox();
  for (const [path] of [[[], rootCommand], ...(await allCommands(rootCommand))]) {
    const help = sandbox.fable([...path, "--help"]);
    expect([path, help.exitCode, help.stdout.includes("\x1b")]).toEqual([path, 0, false]);
    expect(help.stdout).toMatch(/USAGE.*EXAMPLES\s+fable /s);
    const [aboveExamples] = help.stdout.split("EXAMPLES");
    expect(aboveExamples.split("\n").filter((line) => line.length > 100)).toEqual([]);
    expect(sandbox.fable([...path, "--no-such-flag"])).toMatchObject({ exitCode: 2, stdout: "" });
  }
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

test.each([
  ["udno", 'Did you mean "undo"?'],
  ["save", 'Did you mean "checkpoint save"?'],
  ["list", 'Did you mean "config list" or "card list" or "checkpoint list"?'],
  ["constructor", 'Unknown command "constructor"'],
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

test.skipIf(process.platform === "win32").each([
  ["y", 0, "mine\n"],
  ["\r", 1, "gone\n"],
  ["\x04", 1, "gone\n"],
])("in a terminal, the answer %j to a question exits %d, and the result stays clean", async (key, exitCode, text) => {
  const sandbox = new Sandbox({ files: { "a.ts": "" } });
  sandbox.write("a.ts", "mine\n");
  new Session(sandbox).prompt();
  sandbox.write("a.ts", "gone\n");
  let screen = "";
  const data = (terminal, bytes) => {
    const wasAsked = screen.includes("Yes");
    screen += Buffer.from(bytes).toString();
    if (!wasAsked && screen.includes("Yes")) terminal.write(key);
  };
  const options = { cwd: sandbox.project, env: sandbox.env, terminal: { data }, timeout: 30_000 };
  expect(await Bun.spawn(["sh", "-c", "fable undo --json > ../result.json"], options).exited).toBe(exitCode);
  expect([sandbox.read("a.ts"), sandbox.read("../result.json")[0]]).toEqual([text, "{"]);
});
