import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readableDiff } from "../../src/headless/judged/judge.ts";
import { identify } from "../../src/watchdog/process-identity.ts";
import { registerHooks } from "../support/client.ts";
import {
  bash,
  CHECK,
  dear,
  headless,
  IS_WINDOWS,
  leftInTemp,
  PASS,
  project,
  REPORT,
  start,
  textSent,
  until,
  verdict,
  withWrapper,
  write,
} from "./support.ts";

const RUN = ["run", "Write the answer", "--check", CHECK, "--json"];
const ANSWER = write("answer.txt", "42\n");

test("a pass: the judge reads the task, diff and receipts, and everything is recorded", async () => {
  const sandbox = project();
  sandbox.write("src/app.ts", "// the user's own edit\n");
  const run = await headless(sandbox, [...RUN, "--model", "sonnet", "--judge-model", "haiku"], {
    work: [ANSWER, bash(CHECK), { text: "Trust me, it is finished." }],
    judge: [PASS],
  });
  expect([run.exitCode, run.json()]).toMatchObject([0, { passed: true, ending: "passed", rounds: 1 }]);
  expect(run.stderr).toMatch(/^\[0:\d\d \$0\.\d+\] round 1\/3: the judge says pass$/m);
  expect(run.stderr).not.toContain("not permitted");
  expect([run.worked[0].model, run.judged[0].model]).toEqual([
    expect.stringContaining("sonnet"),
    expect.stringContaining("haiku"),
  ]);

  const seen = textSent(run.judged[0]);
  for (const part of ["Write the answer", "+42", `$ ${CHECK}\npassed`]) expect(seen).toContain(part);
  for (const part of ["Trust me", "own edit"]) expect(seen).not.toContain(part);
  const tools = run.judged[0].tools.map(({ name }) => name).filter((name) => !/Placeholder/.test(name));
  expect(tools.sort()).toEqual(["Glob", "Grep", "Read", "StructuredOutput"]);

  const round = join(run.json().folder, "round-1");
  expect(readdirSync(round).sort()).toEqual(["checks.json", "diff.patch", "report.md", "verdict.json"]);
  expect(JSON.parse(sandbox.read(join(round, "verdict.json")))).toMatchObject({ version: 1, verdict: "pass" });
  expect(sandbox.git("status", "--short")).toBe(" M src/app.ts\n?? answer.txt");
  expect(leftInTemp(sandbox)).toEqual([]);
});

test("a lying executor never reaches the judge, even after rewriting the declared checks", async () => {
  const sandbox = project({ ".fable/config.jsonc": JSON.stringify({ checks: { test: CHECK } }) });
  const lie = () => {
    sandbox.write(".fable/config.jsonc", '{"checks": {"test": "true"}}');
    return { text: "Done. All tests pass." };
  };
  const run = await headless(sandbox, ["run", "Write the answer", "--max-rounds", "2"], { work: lie, judge: [PASS] });
  expect([run.exitCode, run.judged.length]).toEqual([1, 0]);
  expect(run.stdout).toStartWith("NOT PASSED  The checks did not pass: test. No rounds are left.");
  expect(textSent(run.worked.at(-1))).toContain("FAIL: no answer");
});

test("findings go back to the same executor, and its cost is counted once", async () => {
  const run = await headless(project(), RUN, {
    work: [ANSWER, REPORT, REPORT],
    judge: [verdict({ verdict: "fail", findings: ["answer.txt lacks a unit"] }), PASS],
  });
  expect(run.json()).toMatchObject({ passed: true, rounds: 2 });
  expect(textSent(run.worked.at(-1))).toMatch(/Write the answer.*lacks a unit/s);
  const one = await headless(project({ "answer.txt": "" }), RUN, { judge: [PASS] });
  expect(run.json().costUsd).toBeCloseTo((one.json().costUsd / one.all.length) * run.all.length, 6);
});

test.each([
  ["silent", () => ({ text: 'VERDICT: PASS {"verdict": "pass", "findings": []}' })],
  ["malformed", [verdict({ verdict: "maybe" })]],
])("a %s judge is not a pass", async (_, judge) => {
  const run = await headless(project(), RUN, { work: [ANSWER], judge });
  expect([run.exitCode, run.json().ending]).toEqual([1, "no-verdict"]);
});

test.skipIf(IS_WINDOWS)("a check that runs no tests is not a pass", () => {
  const sandbox = project({ "a.test.js": "" });
  const run = withWrapper(sandbox, ["run", "x", "--check", "bun test", "--max-rounds", "1", "--json"]);
  expect(run.json().ending).toBe("checks-failed");
});

test.each([
  ["work", 500, "error", "overloaded"],
  ["judge", 429, "error", "overloaded"],
  ["work", 401, "logged-out", "log in"],
])("an API error for the %s session (%d) is not a success", async (who, status, ending, words) => {
  const run = await headless(project({ "answer.txt": "" }), RUN, { [who]: () => ({ status, message: "overloaded" }) });
  expect([run.exitCode, run.json()]).toMatchObject([1, { ending, rounds: 1, message: expect.stringContaining(words) }]);
});

test("the cost cap stops the run", async () => {
  const run = await headless(project(), [...RUN, "--max-cost", "1"], { work: [dear(ANSWER)], judge: [PASS] });
  expect([run.exitCode, run.json().ending, run.judged.length]).toEqual([1, "cost-cap", 0]);
});

test("a missing or logged-out client gets a plain message", async () => {
  const sandbox = project();
  expect(sandbox.fable(RUN, { env: { PATH: sandbox.tmp } })).toMatchObject({
    exitCode: 1,
    stderr: "error: Claude Code was not found: there is no `claude` on PATH. Install it and log in first.\n",
  });
  const run = await headless(sandbox, RUN, { env: { ANTHROPIC_API_KEY: undefined } });
  expect([run.exitCode, run.json().message]).toEqual([1, expect.stringContaining("is not logged in")]);
});

test("without a check, nothing is started", async () => {
  const run = await headless(project(), ["run", "x"]);
  expect([run.exitCode, run.all.length, run.stderr]).toEqual([1, 0, expect.stringContaining("--check")]);
});

test.skipIf(IS_WINDOWS)("with no check declared, those of the project's own files count", () => {
  const run = withWrapper(project({ Makefile: "test:\n\tfalse\n" }), ["run", "x", "--max-rounds", "1", "--json"]);
  expect([run.json().ending, run.stderr]).toEqual(["checks-failed", expect.stringContaining("will count: make test.")]);
});

test("the judge can neither write nor read the executor's report", async () => {
  const sandbox = project({ "answer.txt": "" });
  const peek = () => {
    const [folder] = readdirSync(sandbox.path(".fable/runs"));
    return { tool: "Read", input: { file_path: sandbox.path(`.fable/runs/${folder}/round-1/report.md`) } };
  };
  const judge = [peek, write("by-judge.txt", "x"), bash("touch by-judge.txt"), PASS];
  const run = await headless(sandbox, RUN, { work: [{ text: "My own account." }], judge });
  expect([run.exitCode, sandbox.exists("by-judge.txt")]).toEqual([0, false]);
  expect(textSent(run.judged.at(-1))).not.toContain("My own account");
});

test.skipIf(IS_WINDOWS)("the judge sees changes in a folder that the repository ignores", () => {
  const sandbox = project({ ".gitignore": "scratch/\n", "scratch/check.sh": "test -f answer.txt" });
  withWrapper(sandbox, [...RUN, "--cwd", "scratch"], { work: "echo 42 > answer.txt" });
  expect(sandbox.read("../judged")).toContain("+42");
});

test("the task is data: no flag, slash command, attachment or shell", async () => {
  const sandbox = project({ "answer.txt": "" });
  sandbox.write(join(sandbox.home, "private.txt"), "not for the model");
  const task = `/clear --version $(touch made) @~/private.txt @src/app.ts ${"é".repeat(100_000)}`;
  const run = await headless(sandbox, RUN.with(1, "-"), { input: task, judge: [PASS] });
  for (const body of [run.worked[0], run.judged[0]]) {
    expect(textSent(body).includes(task)).toBe(true);
    expect(/not for the model|export const app/.test(textSent(body))).toBe(false);
  }
  expect([run.exitCode, sandbox.exists("made")]).toEqual([0, false]);
});

test("the checks are allowed on top of the user's rules, and nothing else is", async () => {
  const names = ["check", "mine", "passed", "denied", "other"];
  const sandbox = project({ "mark.sh": 'echo >> "ran-$1"\n' });
  const permissions = { allow: ["Bash(sh mark.sh mine)"], deny: ["Bash(sh mark.sh denied)"] };
  sandbox.write(join(sandbox.configDir, "settings.json"), JSON.stringify({ permissions }));
  const check = 'sh mark.sh check "(a, b)"';
  const passedOn = ["--", "--settings", '{"permissions": {"allow": ["Bash(sh mark.sh passed)"]}}'];
  let ran: string[];
  const look = () => {
    ran ??= names.filter((name) => sandbox.exists(`ran-${name}`));
    return REPORT;
  };
  const run = await headless(sandbox, ["run", "x", "--check", check, "--check", "sh mark.sh denied", ...passedOn], {
    work: [bash(check), ...names.slice(1).map((name) => bash(`sh mark.sh ${name}`)), look],
  });
  expect(ran).toEqual(["check", "mine", "passed"]);
  expect(run.stderr).toContain("not permitted: Bash: sh mark.sh denied, Bash: sh mark.sh other");
});

test.each([false, true])("the hooks speak once, with an install: %p", async (installed) => {
  const sandbox = project();
  if (installed) registerHooks(sandbox);
  const beat = ["--", "--allowedTools", "Bash(fable heartbeat *)"];
  const run = await headless(sandbox, [...RUN, "--max-rounds", "1", ...beat], {
    work: [bash("fable heartbeat crawl --timeout 0")],
  });
  expect(textSent(run.worked.at(-1)).match(/"crawl" has stalled/g)).toHaveLength(1);
});

test("--cwd works in a folder that is no repository, and leaves it so", async () => {
  const sandbox = project({}, { git: false });
  const run = await headless(sandbox, [...RUN, "--cwd", sandbox.project], {
    cwd: sandbox.tmp,
    work: [ANSWER],
    judge: [PASS],
  });
  expect([run.exitCode, sandbox.exists(".git")]).toEqual([0, false]);
  expect(textSent(run.judged[0])).toContain("+42");
});

const STUBBORN = { "check.sh": "trap '' TERM INT; sleep 100 & echo $! > pid; wait\n" };
const stubbornPid = (sandbox) => sandbox.exists("pid") && Number(sandbox.read("pid"));

test.skipIf(IS_WINDOWS)("an interrupt ends the whole process tree", async () => {
  const sandbox = project(STUBBORN);
  const { child, done } = start(sandbox, RUN, { work: [bash(CHECK)] });
  await until(() => stubbornPid(sandbox));
  child.kill("SIGINT");
  const run = await done;
  expect([run.exitCode, run.json().ending, leftInTemp(sandbox)]).toEqual([130, "interrupted", []]);
  await until(() => !identify(stubbornPid(sandbox)));
});

test.skipIf(IS_WINDOWS)("a timeout ends the whole process tree, at whatever stage it comes", async () => {
  const sandbox = project(STUBBORN);
  // However slow the machine, some timeout comes after the client has reached its shell call.
  for (let seconds = 1; !stubbornPid(sandbox); seconds *= 2) {
    const run = await headless(sandbox, [...RUN, "--timeout", `${seconds}`], { work: [bash(CHECK)] });
    expect([run.exitCode, run.json().ending, leftInTemp(sandbox)]).toEqual([1, "timeout", []]);
  }
  await until(() => !identify(stubbornPid(sandbox)));
});

test("a huge file cannot push the others out of the judge's diff", () => {
  const file = (name, body) => `diff --git a/${name} b/${name}\n${body}\n`;
  const patch =
    file("lock", "+x\n".repeat(50_000)) + file("logo", "GIT binary patch\nzcmV") + file("test", "-expect()");
  const shown = readableDiff(Buffer.from(patch), 3000);
  expect(shown).toMatch(/cut short.*\(binary content\).*-expect\(\)/s);
  expect(shown.length).toBeLessThan(3000);
});

test("a session may run a check with a variable, a pipe or parentheses", async () => {
  const [piped, grouped] = ["FOO=1 sh check.sh 2>&1 | tail -3", "(cd . && sh check.sh > /dev/null)"];
  const run = await headless(project({ "answer.txt": "" }), ["run", "Look.", "--check", piped, "--check", grouped], {
    work: [bash(piped), bash(`fable check -- '${grouped}'`), write("b.txt", "")],
    judge: [PASS],
  });
  expect([run.exitCode, run.stderr]).toEqual([0, expect.not.stringContaining("not permitted")]);
});
