import { expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  bash,
  CHECK,
  folderOf,
  headless,
  IS_WINDOWS,
  leftInTemp,
  PASS,
  project,
  REPORT,
  start,
  textSent,
  turnsSoFar,
  until,
  verdict,
  withWrapper,
  write,
} from "./support.ts";

const bestOf = (count, ...more) => [
  "run",
  "Write the answer",
  "--check",
  CHECK,
  "--json",
  "--best-of",
  `${count}`,
  ...more,
];
const attemptOf = (body) => Number(/attempt-(\d+)/.exec(folderOf(body))[1]);
const ALLOW_SH = ["--", "--allowedTools", "Bash(sh *)"];

function expectNothingLeft(sandbox) {
  expect(sandbox.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(sandbox.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(sandbox.exists(".git/worktrees")).toBe(false);
}

test("the judge picks among those that pass, and the winner lands beside the user's own changes", async () => {
  const edit = `cat draft.txt src/app.ts installed > answer.txt; test -e dropped.txt && echo stale >> answer.txt
pwd >> answer.txt; rm old.txt; printf '\\0\\1\\377' > logo.bin; chmod +x check.sh; git checkout -qb side`;
  const sandbox = project({ "old.txt": "old\n", "dropped.txt": "x\n", "edit.sh": edit });
  sandbox.write("draft.txt", "untracked\n");
  sandbox.write("src/app.ts", "staged\n");
  sandbox.git("add", "src/app.ts");
  sandbox.write("src/app.ts", "unstaged\n");
  rmSync(sandbox.path("dropped.txt"));
  const index = readFileSync(sandbox.path(".git/index"));

  const run = await headless(
    sandbox,
    bestOf(3, "--max-rounds", "1", "--setup", "echo set-up > installed", ...ALLOW_SH),
    {
      work: (body) => (turnsSoFar(body) === 0 && attemptOf(body) > 1 ? bash("sh edit.sh") : REPORT),
      judge: [verdict({ verdict: "pass", winner: 3 })],
    },
  );
  expect([run.exitCode, run.json().winner]).toEqual([0, 3]);
  expect(textSent(run.judged[0]).match(/# Candidate \d/g)).toEqual(["# Candidate 2", "# Candidate 3"]);
  expect(sandbox.read("answer.txt")).toMatch(/^untracked\nunstaged\nset-up\n.*attempt-3\n$/);
  expect([...readFileSync(sandbox.path("logo.bin"))]).toEqual([0, 1, 255]);
  expect(["old.txt", "installed", "dropped.txt"].filter((path) => sandbox.exists(path))).toEqual([]);
  if (!IS_WINDOWS) expect(statSync(sandbox.path("check.sh")).mode & 0o100).toBe(0o100);
  expect([sandbox.read("src/app.ts"), readFileSync(sandbox.path(".git/index"))]).toEqual(["unstaged\n", index]);
  expectNothingLeft(sandbox);
  expect(leftInTemp(sandbox)).toEqual([]);
});

test("on a conflict nothing is applied and the patch is kept", async () => {
  const sandbox = project({ "edit.sh": "echo 42 > answer.txt; echo theirs > src/app.ts" });
  const meanwhile = () => {
    sandbox.write("src/app.ts", "mine\n");
    return PASS;
  };
  const run = await headless(sandbox, bestOf(1, ...ALLOW_SH), { work: [bash("sh edit.sh")], judge: meanwhile });
  expect([run.exitCode, run.json().ending]).toEqual([1, "conflict"]);
  expect([sandbox.read("src/app.ts"), sandbox.exists("answer.txt")]).toEqual(["mine\n", false]);
  expect(sandbox.read(join(run.json().folder, "winner.patch"))).toContain("+theirs");
  expectNothingLeft(sandbox);
});

test.skipIf(IS_WINDOWS).each([
  ["rejected", { verdict: "fail", winner: 0 }],
  ["no-verdict", { verdict: "pass", winner: 0 }],
])("%s: nothing is applied", (ending, judge) => {
  const sandbox = project();
  const run = withWrapper(sandbox, bestOf(2, "--max-rounds", "1"), { work: "touch answer.txt", judge });
  expect([run.exitCode, run.json().ending, sandbox.git("status", "--short")]).toEqual([1, ending, ""]);
});

test("one attempt's API error does not end the others, and hooks and ignored settings are active", async () => {
  const sandbox = project({ ".gitignore": ".claude/\n" });
  sandbox.write(".claude/settings.local.json", '{"permissions": {"allow": ["Bash(fable heartbeat *)"]}}');
  const turns = [bash("fable heartbeat crawl --timeout 0"), write("answer.txt", "42\n")];
  const run = await headless(sandbox, bestOf(2), {
    work: (body) => (attemptOf(body) === 1 ? { status: 500, message: "down" } : (turns.shift() ?? REPORT)),
    judge: [PASS],
  });
  expect([run.exitCode, run.json().winner, sandbox.read("answer.txt")]).toEqual([0, 2, "42\n"]);
  expect(textSent(run.worked.findLast((body) => attemptOf(body) === 2))).toContain('"crawl" has stalled');
});

test.skipIf(IS_WINDOWS)("a submodule is there, and changes in it are applied", () => {
  const library = project({ "lib.txt": "1\n" });
  const sandbox = project({ "edit.sh": "cp vendor/lib.txt answer.txt; echo 2 >> vendor/lib.txt" });
  sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.project, "vendor");
  sandbox.commit("add the library");
  withWrapper(sandbox, bestOf(1), { work: "sh edit.sh" });
  expect([sandbox.read("answer.txt"), sandbox.read("vendor/lib.txt")]).toEqual(["1\n", "1\n2\n"]);
  expect(sandbox.git("-C", "vendor", "worktree", "list").split("\n")).toHaveLength(1);
  expectNothingLeft(sandbox);
});

test.skipIf(IS_WINDOWS).each(["true", "false"])("CRLF files keep their line ends with autocrlf=%s", (autocrlf) => {
  const sandbox = project({ "edit.sh": "printf 'c\\r\\n' >> win.txt; echo > answer.txt" });
  sandbox.git("config", "core.autocrlf", autocrlf);
  sandbox.write("win.txt", "a\r\nb\r\n");
  sandbox.commit("add a Windows file");
  withWrapper(sandbox, bestOf(1), { work: "sh edit.sh" });
  expect(sandbox.read("win.txt")).toBe("a\r\nb\r\nc\r\n");
});

test("a failing set-up starts no executor, and a plain folder is refused", async () => {
  const sandbox = project();
  const run = await headless(sandbox, bestOf(2, "--setup", "echo no network; exit 3"));
  expect([run.exitCode, run.all.length, run.stderr]).toEqual([1, 0, expect.stringMatching(/status 3.*no network/s)]);
  expectNothingLeft(sandbox);
  expect((await headless(project({}, { git: false }), bestOf(2))).stderr).toContain("not in a git repository");
});

test.skipIf(IS_WINDOWS)("Ctrl-C leaves no worktree", async () => {
  const sandbox = project();
  const folders = new Set<string>();
  const { child, done } = start(sandbox, bestOf(2), { work: (body) => new Promise(() => folders.add(folderOf(body))) });
  await until(() => folders.size === 2);
  child.kill("SIGINT");
  expect((await done).exitCode).toBe(130);
  expect([...folders].filter(existsSync)).toEqual([]);
  expectNothingLeft(sandbox);
});

test.skipIf(IS_WINDOWS)("the next run clears the worktrees of one that was killed, and not the user's", async () => {
  const sandbox = project();
  sandbox.git("worktree", "add", "-q", "--detach", join(sandbox.home, "mine"));
  await headless(sandbox, bestOf(1, "--setup", "kill -9 $PPID"));
  expect(sandbox.git("worktree", "list").split("\n")).toHaveLength(3);
  await headless(sandbox, bestOf(1, "--setup", "false"));
  expect(sandbox.git("worktree", "list")).toMatch(/^.*\n.*mine.*$/);
});
