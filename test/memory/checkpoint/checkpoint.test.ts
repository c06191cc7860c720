import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { localDate } from "../../../src/system/clock.ts";
import { FABLE, Sandbox } from "../../support/sandbox.ts";
import { TOKEN } from "../fake-secrets.ts";

const FILE = ".fable/CHECKPOINT.md";
const save = (sandbox, ...args) => sandbox.fable(["checkpoint", "save", ...args]);
const load = (sandbox, ...args) => sandbox.fable(["checkpoint", "load", ...args]);
const goals = (sandbox) =>
  sandbox
    .fable(["checkpoint", "list", "--json"])
    .json()
    .checkpoints.map(({ goal }) => goal);

test("save writes the notes, and adds branch, commit and changed files", () => {
  const sandbox = new Sandbox();
  sandbox.write("src/größe 中.ts", "1");
  const args = ["--goal", "Import CSV 🚀", "--done", "a", "--done", "b\n## c", "--next", "d", "--gotcha", "e"];
  expect(sandbox.fable(["checkpoint", "save", ...args], { cwd: "src" }).stdout).toBe(`Saved ../${FILE}.\n`);
  const commit = sandbox.git("log", "--format=%h %s");
  expect(sandbox.read(FILE)).toContain(
    "## Goal\n\nImport CSV 🚀\n\n## State\n\n### Done\n\n- a\n- b\n  ## c\n\n### Next\n\n- d\n\n## Gotchas\n\n- e\n\n" +
      `## Repository\n\n- Branch: main\n- Commit: ${commit}\n- Uncommitted: src/größe 中.ts\n`,
  );
  expect(load(sandbox).stdout).toMatch(
    /^# Checkpoint — \d{4}.*Import CSV 🚀.*The repository has not moved since\.\n$/s,
  );
});

test("load counts commits, and only the files whose content has changed", () => {
  const sandbox = new Sandbox({ files: { "a.ts": "", "b.ts": "", "c.ts": "", "d.ts": "" } });
  for (const name of ["a.ts", "b.ts", "c.ts"]) sandbox.write(name, "work in progress");
  save(sandbox, "--goal", "g");
  sandbox.git("checkout", "--", "c.ts");
  sandbox.write("b.ts", "more work");
  sandbox.commit("one");
  sandbox.git("switch", "-qc", "feature");
  rmSync(sandbox.path("d.ts"));
  sandbox.commit("two");
  sandbox.write("e.ts", "");
  expect(load(sandbox).stdout).toMatch(
    /was main and is now feature\.\n- 2 commits since:\n +\w+ two\n +\w+ one\n- 4 files changed since: b.ts, c.ts, d.ts, e.ts\n$/,
  );
  expect(load(sandbox, "--json").json()).toMatchObject({
    number: 1,
    goal: "g",
    branch: "main",
    since: {
      comparedBy: "commit",
      branch: "feature",
      missingCommits: [],
      changedFiles: ["b.ts", "c.ts", "d.ts", "e.ts"],
    },
  });
});

test("load tells of rewritten history, and of a commit that this clone lacks", () => {
  const sandbox = new Sandbox();
  const commit = sandbox.git("rev-parse", "HEAD");
  save(sandbox, "--goal", "g");
  sandbox.git("commit", "--amend", "-qm", "reworded");
  expect(load(sandbox).stdout).toMatch(/HEAD lacks 1 commit that it had then:\n +\w+ start\n- 1 commit since/);
  sandbox.write(FILE, sandbox.read(FILE).replace(commit, "--output=written"));
  expect(load(sandbox).stdout).toContain("is not in this repository");
  expect(sandbox.exists("written")).toBe(false);
});

test("works before the first commit, outside a repository, and without git or HOME", () => {
  const unborn = new Sandbox({ files: {} });
  save(unborn, "--goal", "g");
  unborn.write("a.ts", "");
  unborn.commit("first");
  expect(load(unborn).stdout).toMatch(/1 commit since.*1 file changed since: a.ts/s);
  for (const sandbox of [new Sandbox({ git: false }), new Sandbox()]) {
    Object.assign(sandbox.env, { PATH: dirname(FABLE), HOME: undefined, CLAUDE_CONFIG_DIR: undefined });
    expect(save(sandbox, "--goal", "g").exitCode).toBe(0);
    expect(load(sandbox).stdout).toContain("Without git, what has changed since is unknown.");
  }
});

test("a kit's checkpoint, saved by Windows, loads by date and stays loadable", () => {
  const old = "\uFEFF# Checkpoint — 2020-01-02\r\n\r\n**Goal:** Größe\r\n";
  const sandbox = new Sandbox({ files: { [FILE]: Buffer.from(old, "utf16le") } });
  expect(load(sandbox).stdout).toMatch(/\*\*Goal:\*\* Größe\n.*1 commit since/s);
  save(sandbox, "--goal", "new");
  expect(readFileSync(sandbox.path(FILE), "utf16le")).toMatch(/^\uFEFF# Checkpoint.*\r\n\r\n## Goal\r\n/);
  expect(goals(sandbox)).toEqual(["new", "Größe"]);
  expect(load(sandbox, "2").stdout).toContain("Größe");
});

test("Markdown on stdin is kept, and saving a checkpoint's own text doubles nothing", () => {
  const sandbox = new Sandbox();
  const markdown = "## Goal\nShip\n\n```sh\n# not a heading\n```";
  sandbox.fable(["checkpoint", "save", "-"], { input: markdown });
  sandbox.fable(["checkpoint", "save", "-"], { input: sandbox.read(FILE) });
  expect(sandbox.read(FILE)).toContain(markdown);
  expect(sandbox.read(FILE).match(/# Checkpoint|## Repository|fable-checkpoint/g)).toHaveLength(3);
});

test("wrong usage exits 2, a missing checkpoint 1, and neither creates anything", () => {
  const sandbox = new Sandbox();
  const runs = [save(sandbox), save(sandbox, "-"), save(sandbox, "goal"), load(sandbox, "../x"), load(sandbox)];
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2, 2, 1]);
  expect(goals(sandbox)).toEqual([]);
  expect(sandbox.exists(".fable")).toBe(false);
});

test("a credential is refused without being echoed, and one in a commit subject is left out", () => {
  const sandbox = new Sandbox();
  const refused = save(sandbox, "--goal", "g", "--gotcha", `use ${TOKEN}`);
  expect([refused.exitCode, sandbox.exists(".fable")]).toEqual([1, false]);
  expect(refused.stderr).toContain("a credential");
  expect(refused.stderr).not.toContain(TOKEN);
  sandbox.git("commit", "--allow-empty", "-qm", `oops ${TOKEN}`);
  save(sandbox, "--goal", "g");
  expect(sandbox.read(FILE)).not.toContain(TOKEN);
});

test.each([FILE, ".fable/checkpoints"])("%s as a link out of the project is not read or written", (link) => {
  const sandbox = new Sandbox();
  const outside = join(sandbox.home, "private");
  sandbox.write(join(outside, "a.md"), "PRIVATE");
  save(sandbox, "--goal", "g");
  rmSync(sandbox.path(link), { force: true });
  symlinkSync(link === FILE ? join(outside, "a.md") : outside, sandbox.path(link));
  expect(save(sandbox, "--goal", "h").stderr).toContain("leads out of the project");
  expect(load(sandbox).stdout + load(sandbox, "2").stdout + goals(sandbox)).not.toContain("PRIVATE");
  expect([readdirSync(outside), sandbox.read(join(outside, "a.md"))]).toEqual([["a.md"], "PRIVATE"]);
});

test("40 saves at once lose none, beside a held index.lock", async () => {
  const sandbox = new Sandbox();
  sandbox.write(".git/index.lock", "");
  const wanted = Array.from({ length: 40 }, (_, index) => `goal ${index}`);
  await Promise.all(wanted.map((goal) => sandbox.start([FABLE, "checkpoint", "save", "--goal", goal]).done));
  expect(goals(sandbox).sort()).toEqual(wanted.sort());
});

test.skipIf(process.platform === "win32")("a disk that takes no more leaves the old checkpoint, and says so", () => {
  const sandbox = new Sandbox({ git: false });
  save(sandbox, "--goal", "old");
  const full = sandbox.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$0" checkpoint save --goal new', FABLE]);
  expect(full).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Could not write") });
  expect(goals(sandbox)).toEqual(["old"]);
});

test("a checkpoint in a legacy code page can be replaced, and is kept byte for byte", () => {
  const old = Buffer.from("# Checkpoint\r\nGröße\r\n", "latin1");
  const sandbox = new Sandbox({ files: { [FILE]: old } });
  save(sandbox, "--goal", "中文");
  expect(goals(sandbox)).toEqual(["中文", "Größe"]);
  expect(readFileSync(sandbox.path(load(sandbox, "2", "--json").json().file))).toEqual(old);
});

test("a kit's checkpoint with today's date does not count the work that came before it", () => {
  const sandbox = new Sandbox();
  const written = new Date(Date.now() + 5000);
  sandbox.write("draft.ts", "");
  sandbox.write(FILE, `# Checkpoint — ${localDate(written.getTime())}\n\nGoal: ship\n`);
  utimesSync(sandbox.path(FILE), written, written);
  expect(load(sandbox).stdout).toContain("has not moved");
});

test("more uncommitted files than a stamp holds are no movement", () => {
  const sandbox = new Sandbox();
  for (let n = 100; n < 420; n++) sandbox.write(`f${n}`, "");
  save(sandbox, "--goal", "g");
  expect(load(sandbox).stdout).toContain("has not moved");
  sandbox.write("f419", "changed");
  expect(load(sandbox).stdout).toContain("1 file changed since: f419");
});

test("committing casts no doubt, and what load adds is not saved again", () => {
  const sandbox = new Sandbox();
  sandbox.write("a.ts", "");
  save(sandbox, "--next", "step");
  sandbox.commit("work and checkpoint");
  const { stdout } = load(sandbox);
  expect(stdout).toContain("the files are as they were:\n- 1 commit since");
  sandbox.fable(["checkpoint", "save", "-"], { input: stdout });
  expect(sandbox.read(FILE)).not.toMatch(/since/i);
  expect(goals(sandbox)).toEqual(["step", "step"]);
});
