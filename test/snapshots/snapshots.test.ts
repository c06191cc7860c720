import { expect, test } from "bun:test";
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { changesBetween } from "../../src/snapshots/changes.ts";
import { takeSnapshot } from "../../src/snapshots/snapshot.ts";
import { Sandbox } from "../support/sandbox.ts";

const posixOnly = test.skipIf(process.platform === "win32");

function snapshot(sandbox, folder = ".") {
  return sandbox.within(async () => {
    const project = findProject(sandbox.path(folder));
    return takeSnapshot(project.gitRoot, await loadConfig(project));
  });
}

async function changedBy(sandbox, change, folder = ".") {
  const before = await snapshot(sandbox, folder);
  change();
  const after = await snapshot(sandbox, folder);
  return sandbox.within(() => changesBetween(after.root, before.tree, after.tree).map(({ path }) => path));
}

function gitFolder(sandbox) {
  const files = readdirSync(sandbox.path(".git"), { recursive: true }).map((name) => sandbox.path(join(".git", name)));
  return files.sort().map((path) => [path, statSync(path).isFile() && Bun.hash(readFileSync(path))]);
}

test("sees changed, new and deleted files, and not ignored ones", async () => {
  const sandbox = new Sandbox({ files: { ".gitignore": "out/\n", "a.ts": "a", "b.ts": "b" } });
  const changed = await changedBy(sandbox, () => {
    sandbox.write("a.ts", "x");
    rmSync(sandbox.path("b.ts"));
    sandbox.write("new dir/größe 中.ts", "c");
    sandbox.write("out/built.js", "d");
  });
  expect(changed).toEqual(["a.ts", "b.ts", "new dir/größe 中.ts"]);
});

test.each(["false", "true", "input"])("staging and committing change nothing under autocrlf=%s", async (mode) => {
  const sandbox = new Sandbox();
  sandbox.git("config", "core.autocrlf", mode);
  sandbox.write("src/app.ts", "one\r\ntwo\r\n");
  sandbox.write("src/new.ts", "one\ntwo\n");
  expect(await changedBy(sandbox, () => sandbox.git("add", "-A"))).toEqual([]);
  expect(await changedBy(sandbox, () => sandbox.commit("work"))).toEqual([]);
});

test("leaves the repository as it was, even with a split index and a held lock", async () => {
  const sandbox = new Sandbox();
  sandbox.git("config", "core.splitIndex", "true");
  sandbox.git("update-index", "--split-index");
  sandbox.write(".git/index.lock", "");
  const before = gitFolder(sandbox);
  expect(await changedBy(sandbox, () => sandbox.write("new.ts", "new"))).toEqual(["new.ts"]);
  expect(gitFolder(sandbox)).toEqual(before);
});

test("works in a repository with no commit", async () => {
  const sandbox = new Sandbox({ files: {} });
  expect(await changedBy(sandbox, () => sandbox.write("a.ts", "a"))).toEqual(["a.ts"]);
  expect(await snapshot(sandbox)).toMatchObject({ head: undefined, branch: "main" });
});

test("works in a linked worktree, which its parent does not count", async () => {
  const sandbox = new Sandbox();
  sandbox.git("worktree", "add", "-q", "inner");
  expect(await changedBy(sandbox, () => sandbox.write("inner/a.ts", "a"), "inner")).toEqual(["a.ts"]);
  expect(await changedBy(sandbox, () => sandbox.write("inner/b.ts", "b"))).toEqual([]);
});

test("sees into submodules", async () => {
  const [sandbox, library] = [new Sandbox(), new Sandbox({ files: { "lib.ts": "1" } })];
  sandbox.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.project, "vendor/lib");
  sandbox.commit("add the library");
  const clean = await snapshot(sandbox);
  expect(clean.headTree).toBe(clean.tree);
  expect(await changedBy(sandbox, () => sandbox.write("vendor/lib/lib.ts", "2"))).toEqual(["vendor/lib/lib.ts"]);
  expect(await changedBy(sandbox, () => sandbox.git("-C", "vendor/lib", "commit", "-qam", "two"))).toEqual([]);
});

test("works in the middle of a conflicted merge", async () => {
  const sandbox = new Sandbox();
  for (const branch of ["one", "two"]) {
    sandbox.git("switch", "-qc", branch, "main");
    sandbox.write("src/app.ts", branch);
    sandbox.commit(branch);
  }
  expect(await changedBy(sandbox, () => sandbox.run(["git", "merge", "one"]))).toEqual(["src/app.ts"]);
});

posixOnly("follows a folder that becomes a symlink, and a file that becomes a folder", async () => {
  const sandbox = new Sandbox({ files: { "a/x": "1", b: "2", "c/x": "3" } });
  const changed = await changedBy(sandbox, () => {
    rmSync(sandbox.path("a"), { recursive: true });
    symlinkSync("c", sandbox.path("a"));
    rmSync(sandbox.path("b"));
    sandbox.write("b/y", "4");
  });
  expect(changed.sort()).toEqual(["a", "a/x", "b", "b/y"]);
});

test("an oversized file counts by size and time, and is not stored", async () => {
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": '{"snapshots": {"maxFileMiB": 0.01}}' } });
  const noise = (length) => crypto.getRandomValues(new Uint8Array(length));
  sandbox.write("data.bin", noise(60_000));
  expect(await changedBy(sandbox, () => {})).toEqual([]);
  expect(await changedBy(sandbox, () => sandbox.write("data.bin", noise(60_001)))).toEqual(["data.bin"]);
  const stored = readdirSync(sandbox.state, { recursive: true }).map(
    (name) => statSync(join(sandbox.state, name)).size,
  );
  expect(Math.max(...stored)).toBeLessThan(10_000);
});

test("the tree is the one that git would write", async () => {
  const sandbox = new Sandbox({ files: { "a/b/c": "1", "a.b": "2", "a-b/x": "3", "gone/x": "4" } });
  for (const path of ["a/b/d", "a0", "a/b.c", "é/ü", "\u{1F600}", "\uFB01"]) sandbox.write(path, path);
  sandbox.write("run.sh", "", 0o755);
  rmSync(sandbox.path("gone"), { recursive: true });
  const { tree } = await snapshot(sandbox);
  sandbox.git("add", "-A");
  expect(tree).toBe(sandbox.git("write-tree"));
});

test("works with SHA-256 ids, and in a folder without git", async () => {
  const sandbox = new Sandbox({ git: false });
  const changed = (path) =>
    sandbox.within(async () => {
      const config = await loadConfig(findProject(sandbox.project));
      const before = takeSnapshot(sandbox.project, config);
      sandbox.write(path, "new");
      return changesBetween(sandbox.project, before.tree, takeSnapshot(sandbox.project, config).tree);
    });
  expect(await changed("src/app.ts")).toMatchObject([{ path: "src/app.ts" }]);
  sandbox.git("init", "-q", "--object-format=sha256");
  sandbox.commit("start");
  expect(await changed("src/b.ts")).toMatchObject([{ path: "src/b.ts" }]);
});

test("the placeholders of a sandboxed command are no change", async () => {
  const sandbox = new Sandbox();
  expect(await changedBy(sandbox, () => [".bashrc", ".idea"].map((path) => sandbox.write(path, "", 0o444)))).toEqual(
    [],
  );
});

posixOnly("committing a file through a filter changes nothing", async () => {
  const sandbox = new Sandbox({ files: { ".gitattributes": "*.ts filter=cipher\n" } });
  sandbox.git("config", "filter.cipher.clean", "tr a-z n-za-m");
  sandbox.write("secret.ts", "plain");
  expect(await changedBy(sandbox, () => sandbox.commit("work"))).toEqual([]);
});

posixOnly("runs no program that the repository configures", async () => {
  const sandbox = new Sandbox({ files: { ".gitattributes": "*.ts filter=spy\n", "a.ts": "1" } });
  const spy = join(sandbox.root, "spy");
  sandbox.write(spy, `#!/bin/sh\ntouch ${spy}.ran\ncat\n`, 0o755);
  sandbox.write(".git/hooks/post-index-change", sandbox.read(spy), 0o755);
  for (const key of ["core.fsmonitor", "filter.spy.clean"]) sandbox.git("config", key, spy);
  expect(await changedBy(sandbox, () => sandbox.write("a.ts", "2"))).toEqual(["a.ts"]);
  expect(sandbox.exists(`${spy}.ran`)).toBe(false);
});

posixOnly("gives up on a git that hangs, and records why", async () => {
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": '{"snapshots": {"budgetSeconds": 0.2}}' } });
  sandbox.write(join(sandbox.root, "slow", "git"), `#!/bin/sh\nsleep 3\ntouch ${sandbox.root}/waited\n`);
  chmodSync(join(sandbox.root, "slow", "git"), 0o755);
  sandbox.env.PATH = [join(sandbox.root, "slow"), sandbox.env.PATH].join(delimiter);
  expect(await snapshot(sandbox)).toBeUndefined();
  expect(sandbox.exists(join(sandbox.root, "waited"))).toBe(false);
  expect(sandbox.read(join(sandbox.state, "incidents.jsonl"))).toContain("time budget");
});
