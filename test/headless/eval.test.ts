import { expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { wilsonInterval } from "../../src/headless/eval/scoreboard.ts";
import { readSuite } from "../../src/headless/eval/suite.ts";
import { registerHooks } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import {
  bash,
  dear,
  folderOf,
  headless,
  IS_WINDOWS,
  leftInTemp,
  PASS,
  REPORT,
  start,
  textSent,
  until,
  write,
} from "./support.ts";

const TASK = {
  prompt: "Write the answer",
  accept: "sh secret-acceptance.sh",
  checks: ["fable heartbeat crawl --timeout 0"],
};
const withSuite = (task: string | Uint8Array = JSON.stringify(TASK)) =>
  new Sandbox({
    git: false,
    files: {
      "suite/answer/task.json": task,
      "suite/answer/start/notes.md": "notes\n",
      "suite/answer/hidden/secret-acceptance.sh": "grep -q forty-two answer.txt\n",
    },
  });
const evaluate = (arms, ...more) => ["eval", "suite", "--arm", arms, "--json", ...more];
const ANSWER = write("answer.txt", "forty-two\n");

function verifyWith(runtimes) {
  const sandbox = new Sandbox({ git: false });
  for (const tool of ["git", "bash", ...runtimes]) symlinkSync(Bun.which(tool), join(sandbox.home, tool));
  return { sandbox, run: sandbox.fable(["eval", "--verify", "--json"], { env: { PATH: sandbox.home } }) };
}

for (const runtime of ["bun", "node"]) {
  // Where Node is missing, `bun run` puts Bun on PATH under its name.
  const absent = !Bun.which(runtime) || Bun.which(runtime).includes("bun-node");
  test.skipIf(IS_WINDOWS || absent)(`each built-in task fails as given and passes with its fix, on ${runtime}`, () => {
    const { sandbox, run } = verifyWith([runtime]);
    expect(run.json().tasks).toMatchObject(Array(5).fill({ failsAsGiven: true, passesWithFix: true }));
    expect([run.exitCode, leftInTemp(sandbox)]).toEqual([0, []]);
  });
}

test.skipIf(IS_WINDOWS)("the built-in tasks say what they need to run", () => {
  expect(verifyWith([]).run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("`bun` or `node`") });
});

test("the exported suite is a suite, and each fix also passes the visible checks", () => {
  const sandbox = new Sandbox({ git: false });
  sandbox.fable(["eval", "--export", "suite"]);
  for (const name of readdirSync(sandbox.path("suite"))) {
    const task = JSON.parse(sandbox.read(`suite/${name}/task.json`));
    sandbox.write(`suite/${name}/task.json`, JSON.stringify({ ...task, accept: task.checks.join(" && ") }));
  }
  const run = sandbox.fable(["eval", "suite", "--verify", "--json"]);
  expect([run.exitCode, run.json().tasks]).toMatchObject([0, Array(5).fill({ passesWithFix: true })]);
  expect(sandbox.fable(["eval", "--export", "suite"]).stderr).toContain("is not empty");
});

test("the scoreboard counts passes, false claims and errors", async () => {
  const sandbox = withSuite();
  const run = await headless(sandbox, evaluate("bare", "--runs", "4"), {
    work: [
      ANSWER,
      { text: "Done." },
      { text: "Done, it works." },
      { text: "I could not do it: it still fails." },
      { status: 429, message: "busy" },
    ],
  });
  expect(run.json().trials.map(({ outcome }) => outcome)).toEqual(["passed", "failed", "failed", "error"]);
  expect([run.exitCode, run.json().arms]).toMatchObject([1, [{ trials: 3, errors: 1, passed: 1, falseDone: 1 }]]);
  expect(sandbox.read(join(run.json().folder, "scoreboard.md"))).toMatch(
    /\| bare +\| 33% \(1\/3\) +\| 6% to 79% +\| 33% \(1\/3\) +\| \$0\.\d+ /,
  );
  expect([sandbox.exists("suite/answer/start/answer.txt"), leftInTemp(sandbox)]).toEqual([false, []]);
});

test("the arms differ as they should, even with fable installed", async () => {
  const sandbox = withSuite();
  registerHooks(sandbox);
  const beat = bash(TASK.checks[0]);
  const workflow = { tool: "Workflow", input: { name: "fable-class", args: { task: "x", finders: 1, votes: 1 } } };
  const run = await headless(sandbox, evaluate("bare,hooks,run,fable-class", "-n", "1"), {
    work: [beat, REPORT, beat, REPORT, ANSWER, REPORT, workflow, REPORT],
    judge: [PASS],
  });
  expect([1, 3].map((turn) => textSent(run.worked[turn]).includes("has stalled"))).toEqual([false, true]);
  expect([run.judged.length, run.all.some(({ kind }) => kind === "subagent")]).toEqual([1, true]);
  expect(textSent(run.worked.at(-1))).toContain("<task-notification>");
  expect([run.exitCode, run.json().arms.map(({ passed }) => passed)]).toEqual([0, [0, 0, 1, 0]]);
});

test("the agent cannot see the acceptance command or its files", async () => {
  const sandbox = withSuite();
  let inCopy: string[];
  const peek = (body) => {
    inCopy = readdirSync(folderOf(body));
    return { tool: "Read", input: { file_path: sandbox.path("suite/answer/task.json") } };
  };
  const run = await headless(sandbox, evaluate("bare", "-n", "1", "--", "--allowedTools", "Read"), { work: [peek] });
  expect(inCopy.sort()).toEqual([".git", "notes.md"]);
  expect(JSON.stringify(run.all)).not.toContain("secret-acceptance");
});

test("the cost cap ends it with the scores so far", async () => {
  const run = await headless(withSuite(), evaluate("bare", "--max-cost", "1"), {
    work: [ANSWER, REPORT, dear(ANSWER)],
  });
  expect([run.exitCode, run.json()]).toMatchObject([
    1,
    { stopped: expect.stringContaining("cost cap"), arms: [{ trials: 1, passed: 1 }] },
  ]);
});

test.skipIf(IS_WINDOWS)("an interrupt leaves no copy", async () => {
  const sandbox = withSuite();
  const asked = [];
  const { child, done } = start(sandbox, evaluate("bare"), { work: (body) => new Promise(() => asked.push(body)) });
  await until(() => asked.length > 0);
  child.kill("SIGINT");
  expect([(await done).exitCode, leftInTemp(sandbox)]).toEqual([130, []]);
});

test.each([
  ['{"prompt": "a"}', '"accept" must be text.'],
  ['{"prompt": "a", "accept": " "}', "must not be empty"],
  ['{"prompt": "a", "accept": "b", "check": []}', 'Did you mean "checks"?'],
  ['{"version": 2, "prompt": "a", "accept": "b"}', '"version" must be one of 1.'],
  ['{"prompt": "a"\n"accept": "b"}', "line 2, column 1: comma expected."],
])("a faulty task is named: %j", (task, words) => {
  expect(() => readSuite(withSuite(task).path("suite"))).toThrow(words);
});

test("a task saved by Windows, with a comment, reads the same", () => {
  const saved = Buffer.from('\uFEFF// mine\r\n{"prompt": "é", "accept": "b",}\r\n', "utf16le");
  expect(readSuite(withSuite(saved).path("suite"))).toMatchObject([{ name: "answer", prompt: "é", accept: "b" }]);
});

test.each([
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
])("the interval for %d of %d", (successes, trials, interval) => {
  expect(wilsonInterval(successes, trials)).toEqual(interval);
});
