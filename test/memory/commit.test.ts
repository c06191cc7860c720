import { expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { TOKEN } from "./fake-secrets.ts";

function changedProject(config = '{ "memory": { "commit": true } }') {
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": config, ".fable/LESSONS.md": "", "app.ts": "" } });
  for (const path of [".fable/LESSONS.md", ".fable/raw/a [1].md", "CLAUDE.md", "app.ts"]) sandbox.write(path, "new");
  sandbox.write(`${sandbox.configDir}/fable.jsonc`, JSON.stringify({ trustedProjects: [sandbox.project] }));
  return sandbox;
}

const end = (sandbox) => new Session(sandbox).send("SessionEnd");
const state = (sandbox) => [sandbox.git("rev-parse", "HEAD"), sandbox.git("status", "--short", "-uall")];

test("commits the memory files and leaves source, config and staged changes as they were", () => {
  const sandbox = changedProject();
  for (const path of ["staged.ts", ".fable/WORKLOG.md", ".fable/raw/run.sh", ".fable/LEDGER.md"])
    sandbox.write(path, "x");
  sandbox.write(".fable/INSIGHTS.md", TOKEN);
  sandbox.git("add", "staged.ts", ".fable/WORKLOG.md");
  expect(end(sandbox).forUser).toMatch(/Committed 3 memory files.*private text inside: .fable\/INSIGHTS.md/s);
  expect(sandbox.git("show", "--name-only", "--format=")).toBe(".fable/LESSONS.md\n.fable/raw/a [1].md\nCLAUDE.md");
  expect(sandbox.git("diff", "--cached", "--name-only")).toBe(".fable/WORKLOG.md\nstaged.ts");
  const after = state(sandbox);
  end(sandbox);
  expect(state(sandbox)).toEqual(after);
});

test("is off by default", () => {
  const sandbox = changedProject("{}");
  const before = state(sandbox);
  expect([end(sandbox).stdout, state(sandbox)]).toEqual(["", before]);
});

test.each([
  ["a merge", (sandbox) => sandbox.write(".git/MERGE_HEAD", sandbox.git("rev-parse", "HEAD"))],
  ["a rebase", (sandbox) => sandbox.write(".git/rebase-merge/head-name", "refs/heads/main")],
  ["a detached HEAD", (sandbox) => sandbox.git("switch", "-q", "--detach")],
  ["a held index.lock", (sandbox) => sandbox.write(".git/index.lock", "")],
])("changes nothing during %s", (_name, begin) => {
  const sandbox = changedProject();
  begin(sandbox);
  const before = state(sandbox);
  end(sandbox);
  expect(state(sandbox)).toEqual(before);
});

test("a git hook that refuses is obeyed, and the index is put back", () => {
  const sandbox = changedProject();
  sandbox.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n", 0o755);
  const before = state(sandbox);
  expect(end(sandbox).forUser).toContain("not committed: not today");
  expect(state(sandbox)).toEqual(before);
});
