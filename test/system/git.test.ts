import { describe, expect, test } from "bun:test";
import { appendFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../src/system/git.ts";
import { isRunning } from "../../src/system/signals.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

/** A repository with a changed file, and a program that leaves a mark when it runs. */
function watched(attributes = "* filter=spy diff=spy\n") {
  const sandbox = new Sandbox({ files: { ".gitattributes": attributes, "a.txt": "1" } });
  const spy = join(sandbox.root, "spy");
  sandbox.write(spy, `#!/bin/sh\n: > ${spy}.ran\nexit 1\n`, 0o755);
  sandbox.write("a.txt", "2");
  const ask = (...args) => sandbox.within(() => git(args, { cwd: sandbox.project }));
  return { sandbox, spy, ask, ran: () => sandbox.exists(`${spy}.ran`) };
}

describe.skipIf(process.platform === "win32")("no program of a repository's runs", () => {
  test.each([
    ["filter.spy.clean", "status"],
    ["filter.spy.process", "diff"],
    ["filter.spy.smudge", "cat-file --filters HEAD:a.txt"],
    ["core.fsmonitor", "status"],
    ["diff.external", "diff"],
    ["diff.spy.command", "diff"],
    ["diff.spy.textconv", "log -p"],
  ])("%s under git %s", async (key, line) => {
    const { sandbox, spy, ask, ran } = watched();
    sandbox.git("config", key, spy);
    if (key.startsWith("filter")) sandbox.git("config", "filter.spy.required", "true");
    expect([(await ask(...line.split(" "))).status, ran()]).toEqual(["ok", false]);
    sandbox.run(["git", ...line.split(" ")]);
    expect(ran()).toBe(true);
  });

  test.each(["a=b", "\xff"])("a filter named %j, which an option cannot spell", async (name) => {
    const { sandbox, spy, ask, ran } = watched(Buffer.from(`* filter=${name}\n`, "latin1"));
    appendFileSync(sandbox.path(".git/config"), `[filter "${name}"]\nclean = ${spy}\n`, "latin1");
    expect([(await ask("status")).stderr, ran()]).toEqual([expect.stringContaining("cannot switch off"), false]);
  });

  test.each([
    [".git/config", "[core][FILTER.spy]"],
    [".git/config", "[include]\npath = more\n[other]"],
    ["HOME/.gitconfig", '[filter "spy"]'],
    ["HOME/.config/git/config", '[filter "spy"]'],
  ])("a filter in %s, under %j", async (file, section) => {
    const { sandbox, spy, ask, ran } = watched();
    sandbox.write(".git/more", `[filter "spy"]\nclean = ${spy}\n`);
    const path = file.startsWith("HOME") ? file.replace("HOME", sandbox.home) : sandbox.path(file);
    sandbox.write(path, `${section}\nclean = ${spy}\n`);
    expect([(await ask("status")).status, ran()]).toEqual(["ok", false]);
    sandbox.run(["git", "status"]);
    expect(ran()).toBe(true);
  });

  test("a filter of the repository above a damaged one", async () => {
    const { sandbox, spy, ran } = watched();
    sandbox.git("config", "filter.spy.clean", spy);
    sandbox.write("inner/.git/HEAD", "ref: refs/heads/main\n");
    await sandbox.within(() => git(["status"], { cwd: sandbox.path("inner") }));
    expect(ran()).toBe(false);
  });

  test("a filter in the config of a worktree, or of a submodule", async () => {
    const { sandbox, spy, ask, ran } = watched();
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", sandbox.project, "lib");
    sandbox.git("config", "-f", ".gitmodules", "submodule.lib.ignore", "none");
    sandbox.write("lib/a.txt", "2");
    sandbox.git("-C", "lib", "config", "filter.spy.process", spy);
    sandbox.git("config", "extensions.worktreeConfig", "true");
    sandbox.git("config", "--worktree", "filter.spy.clean", spy);
    expect([(await ask("status")).status, (await ask("diff", "HEAD")).status, ran()]).toEqual(["ok", "ok", false]);
  });

  test("a git of the project's own on a relative PATH", async () => {
    const { sandbox, spy, ask, ran } = watched();
    cpSync(spy, sandbox.path("git"));
    sandbox.env.PATH = `.:${sandbox.env.PATH}`;
    expect([(await ask("status")).status, ran()]).toEqual(["ok", false]);
  });

  test("a repository that is committed as a folder, when the agent proposes a command in it", () => {
    const { sandbox, spy, ran } = watched();
    cpSync(sandbox.path(".git"), sandbox.path("tools"), { recursive: true });
    rmSync(sandbox.path("tools/hooks"), { recursive: true, force: true });
    appendFileSync(sandbox.path("tools/config"), `[core]\nworktree = ..\n[filter "spy"]\nclean = ${spy}\n`);
    new Session(sandbox).beforeCommand("git -C tools checkout -- .");
    sandbox.fable(["explain", "git -C tools checkout -- ."]);
    expect(ran()).toBe(false);
    sandbox.run(["git", "-C", "tools", "status"]);
    expect(ran()).toBe(true);
  });
});

describe.skipIf(process.platform === "win32")("the git status that a check's hook starts early", () => {
  /** A git that notes each `status` by its process id, and then does as told. */
  function notingStatus(then: string, config = {}) {
    const sandbox = new Sandbox({ files: { "src/app.ts": "", ".fable/config.jsonc": JSON.stringify(config) } });
    const session = new Session(sandbox);
    session.prompt();
    session.write("src/app.ts");
    const script = `#!/bin/sh\ncase "$*" in *" status "*) echo $$ >>~/started; ${then};; esac\nexec ${Bun.which("git")} "$@"\n`;
    sandbox.write("../bin/git", script, 0o755);
    sandbox.env.PATH = `${sandbox.path("../bin")}:${sandbox.env.PATH}`;
    return { sandbox, session, started: () => sandbox.read("../started").trim().split("\n").map(Number) };
  }
  const PASSING = { output: "Tests: 4 passed, 4 total" };

  test("is the only one, and its receipt is about the code as it stands", () => {
    const { session, started } = notingStatus(":");
    session.command("npm test", PASSING);
    expect(started()).toHaveLength(1);
    expect(session.stop("All tests pass.").decision).toBeUndefined();
  });

  test("is ended at the time budget, and the receipt is still kept", () => {
    const { sandbox, session, started } = notingStatus("exec sleep 60", { snapshots: { budgetSeconds: 0.5 } });
    session.command("npm test", PASSING);
    expect(isRunning(started()[0])).toBe(false);
    expect(sandbox.fable(["status"]).stdout).toContain("npm test");
  });

  test("runs no program of the repository's", () => {
    const { sandbox, spy, ran } = watched();
    sandbox.git("config", "filter.spy.clean", spy);
    sandbox.git("config", "core.fsmonitor", spy);
    new Session(sandbox).command("npm test", PASSING);
    expect(ran()).toBe(false);
  });
});

test("reads a repository that belongs to another user", async () => {
  const { sandbox, ask } = watched();
  sandbox.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
  expect(sandbox.run(["git", "status"]).stderr).toContain("dubious ownership");
  expect((await ask("status", "--porcelain")).stdout).toBe(" M a.txt\n");
});

test("nothing but the wrapper starts git", () => {
  const source = join(import.meta.dir, "../../src");
  const starters = [...new Bun.Glob("**/*.ts").scanSync(source)].filter((file) =>
    /(spawn\w*|runProcess)\(\s*\[\s*"git"/.test(readFileSync(join(source, file), "utf8")),
  );
  expect(starters).toEqual([]);
});
