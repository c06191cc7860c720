import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { identify } from "../../src/watchdog/process-identity.ts";
import {
  bash,
  CHECK,
  dear,
  headless,
  IS_WINDOWS,
  project,
  REPORT,
  start,
  textSent,
  turnsSoFar,
  until,
  withWrapper,
  write,
} from "./support.ts";

const RELAY = ["relay", "--json"];
const CONFIG = { ".fable/config.jsonc": JSON.stringify({ checks: { test: CHECK } }) };
const planned = (files = {}) => project({ ...CONFIG, ".fable/PROGRESS.md": "- [ ] one\n- [ ] two\n", ...files });
const ANSWER = write("answer.txt", "42\n");
const TICKS = write(".fable/PROGRESS.md", "- [x] one\n- [x] two\n");
const READ_PLAN = { tool: "Read", input: { file_path: ".fable/PROGRESS.md" } };
const DONE = write(".fable/DONE", "Both are in.\n");
const busy = (body) => (turnsSoFar(body) === 0 ? write(`${crypto.randomUUID()}.txt`, "x") : REPORT);
const fresh = (run) => run.worked.filter((body) => turnsSoFar(body) === 0);

test("a DONE is taken back while a check fails or a milestone is open, and the next session hears why", async () => {
  const sandbox = planned();
  const commit = bash('git add answer.txt .fable/PROGRESS.md && git commit -m "Add the answer"');
  const work = [DONE, REPORT, ANSWER, DONE, REPORT, READ_PLAN, TICKS, commit, DONE];
  const run = await headless(sandbox, ["relay"], { work });
  expect([run.exitCode, fresh(run).length]).toEqual([0, 3]);
  expect(run.stdout).toStartWith("Done: Both are in.\n3 iterations");
  expect(run.stderr).toContain("iteration 1/10: .fable/DONE is taken back, because the checks did not pass");
  expect(run.stderr).toContain("iteration 2/10: .fable/DONE is taken back, because 2 milestones are still open");
  expect(textSent(fresh(run)[1])).toContain("FAIL: no answer");
  expect(textSent(fresh(run)[2])).toMatch(/still open:.*one\ntwo/s);
  expect(sandbox.git("status", "--short")).toBe("?? .fable/DONE");

  const again = await headless(sandbox, RELAY);
  expect([again.exitCode, again.all.length, again.stderr]).toEqual([1, 0, expect.stringContaining("earlier relay")]);
});

test("it works through a ledger, one card a session", async () => {
  const card = (id) => `- [ ] ${id}. Step ${id} -- acceptance: \`sh card.sh ${id}\`\n`;
  const sandbox = project({ ...CONFIG, ".fable/LEDGER.md": card(1) + card(2), "card.sh": "echo ok", "answer.txt": "" });
  const run = await headless(sandbox, RELAY, {
    work: [bash("sh card.sh 1"), bash("fable card done 1"), REPORT, bash("fable card done 2"), DONE],
  });
  expect([run.exitCode, run.json()]).toMatchObject([0, { done: true, iterations: 2, message: "Done: Both are in." }]);
  expect(run.stderr).not.toContain("not permitted");
  expect(textSent(fresh(run)[1])).toContain("2. Step 2");
});

test("the iteration cap exits 2, and the variables are heeded", async () => {
  const env = {
    FABLE_RELAY_MAX_ITER: "3",
    FABLE_RELAY_CLAUDE_ARGS: `--model haiku --append-system-prompt 'two words'`,
  };
  const run = await headless(planned(), RELAY, { work: busy, env });
  expect([run.exitCode, run.json()]).toMatchObject([2, { ending: "iteration-cap", iterations: 3 }]);
  expect(run.worked[0].model).toContain("haiku");
  expect(JSON.stringify(run.worked[0].system)).toContain("two words");
});

test("the cost cap exits 2", async () => {
  const run = await headless(planned(), [...RELAY, "--max-cost", "1"], { work: [dear(ANSWER)] });
  expect([run.exitCode, run.json()]).toMatchObject([2, { ending: "cost-cap", iterations: 1 }]);
});

test.skipIf(IS_WINDOWS)("journal entries and a check's own output are no progress: exit 3", () => {
  const sandbox = planned({ "check.sh": "echo run >> check.out" });
  const run = withWrapper(sandbox, RELAY, { work: "echo tried >> .fable/WORKLOG.md" });
  expect([run.exitCode, run.json()]).toMatchObject([3, { ending: "stuck", iterations: 2 }]);
});

test("failing sessions exit 4, and a logged-out client 1", async () => {
  const run = await headless(planned(), RELAY, { work: () => ({ status: 500, message: "down" }) });
  expect([run.exitCode, run.json()]).toMatchObject([4, { ending: "failing", iterations: 3 }]);
  const out = await headless(planned(), RELAY, { env: { ANTHROPIC_API_KEY: undefined } });
  expect([out.exitCode, out.json()]).toMatchObject([1, { ending: "logged-out", iterations: 1 }]);
});

test.each([
  ["needs milestones", {}, {}],
  ["needs milestones", { ".fable/PROGRESS.md": "# Progress\n\n<!-- Fill this in. -->\n" }, {}],
  ["is paused", { ".fable/LEDGER.md": "PAUSED: waiting for keys\n- [ ] a\n" }, {}],
  ["whole number", { "PROGRESS.md": "- [ ] a" }, { FABLE_RELAY_MAX_ITER: "ten" }],
  ["unclosed quote", { "PROGRESS.md": "- [ ] a" }, { FABLE_RELAY_CLAUDE_ARGS: "--model 'x" }],
  ["already running", { "PROGRESS.md": "- [ ] a", ".fable/relay.lock/pid": `${process.pid}\n` }, {}],
])("it does not start: %s", async (words, files, env) => {
  const run = await headless(project(files), RELAY, { env });
  expect([run.exitCode, run.all.length, run.stderr]).toEqual([1, 0, expect.stringContaining(words)]);
});

test.skipIf(IS_WINDOWS)("a plan that links out of the project is not read", async () => {
  const sandbox = project(CONFIG);
  sandbox.write(join(sandbox.home, "private.md"), "- [ ] secret");
  symlinkSync(join(sandbox.home, "private.md"), sandbox.path(".fable/PROGRESS.md"));
  expect((await headless(sandbox, RELAY)).stderr).toContain("leads out of the project");
});

test("a lock whose process id was reused is stale, and a DONE from before the kill is checked", async () => {
  const lock = { ".fable/relay.lock/pid": `${process.pid}\n`, ".fable/relay.lock/started": "earlier\n" };
  const sandbox = planned({ ...lock, ".fable/PROGRESS.md": "- [x] one", ".fable/DONE": "In.", "answer.txt": "" });
  const run = await headless(sandbox, RELAY);
  expect([run.exitCode, run.all.length, sandbox.exists(".fable/relay.lock")]).toEqual([0, 0, false]);
});

test.skipIf(IS_WINDOWS).each(["SIGINT", "SIGKILL"])("one relay at a time, which resumes after %s", async (signal) => {
  const sandbox = planned({ "check.sh": "test -f answer.txt || { echo $$ > pid; exec sleep 100; }" });
  const first = start(sandbox, RELAY, { work: [bash(CHECK)] });
  await until(() => sandbox.exists("pid") && sandbox.read("pid"));
  const second = await headless(sandbox, RELAY);
  expect([second.exitCode, second.stderr]).toEqual([1, expect.stringContaining("already running")]);
  first.child.kill(signal);
  expect((await first.done).exitCode).toBe(signal === "SIGINT" ? 130 : 137);
  expect(sandbox.exists(".fable/relay.lock")).toBe(signal === "SIGKILL");

  expect((await headless(sandbox, RELAY, { work: [ANSWER, READ_PLAN, TICKS, DONE] })).exitCode).toBe(0);
  expect(identify(Number(sandbox.read("pid")))).toBeUndefined();
});
