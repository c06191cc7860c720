import { expect, test } from "bun:test";
import { findProject } from "../../src/project/project.ts";
import { Sandbox } from "../support/sandbox.ts";

test("finds the nearest .fable/, but none above the repository", () => {
  const sandbox = new Sandbox({ files: { "app/.fable/INDEX.md": "", "app/src/a.ts": "", "../.fable/INDEX.md": "" } });
  expect(findProject(sandbox.path("app/src"))).toMatchObject({ root: sandbox.path("app"), gitRoot: sandbox.project });
  expect(findProject(sandbox.project)).toMatchObject({ root: sandbox.project, fableDirectory: undefined });
});

test("a worktree shares the .fable/ of the repository around it, and not of a folder around it", () => {
  const sandbox = new Sandbox();
  for (const folder of [".fable", "../.fable"]) sandbox.write(`${folder}/INDEX.md`, "");
  for (const folder of ["inner", "../outer"]) sandbox.git("worktree", "add", "-q", folder);
  expect(findProject(sandbox.path("inner"))).toMatchObject({
    root: sandbox.path("inner"),
    fableDirectory: sandbox.path(".fable"),
  });
  expect(findProject(sandbox.path("../outer")).fableDirectory).toBeUndefined();
});

test("without git, the root is the folder that Claude Code opened", async () => {
  const sandbox = new Sandbox({ git: false });
  sandbox.env.CLAUDE_PROJECT_DIR = sandbox.project;
  expect(await sandbox.within(() => findProject(sandbox.path("src")))).toMatchObject({
    root: sandbox.project,
    gitRoot: undefined,
  });
});

test("an empty .git folder or file is no repository", async () => {
  const sandbox = new Sandbox({ git: false, files: { "../.git/stray": "", ".git": "" } });
  expect((await sandbox.within(() => findProject(sandbox.project))).gitRoot).toBeUndefined();
});

test("a repository of dotfiles at home counts only for the folders that it tracks", async () => {
  const sandbox = new Sandbox({ git: false, files: { "a.ts": "", "../.config/project/init.lua": "" } });
  sandbox.git("init", "-q", "..");
  sandbox.git("add", "../.config");
  const gitRootOf = async (folder) => (await sandbox.within(() => findProject(sandbox.path(folder)))).gitRoot;
  expect(await gitRootOf(".")).toBeUndefined();
  expect([await gitRootOf("../.config/project"), await gitRootOf("..")]).toEqual([sandbox.home, sandbox.home]);
});

test("the search stops below GIT_CEILING_DIRECTORIES", async () => {
  const sandbox = new Sandbox({ files: { "src/deep/a.ts": "", ".fable/INDEX.md": "" } });
  sandbox.env.GIT_CEILING_DIRECTORIES = sandbox.project;
  const found = await sandbox.within(() => findProject(sandbox.path("src/deep")));
  expect(found).toMatchObject({ gitRoot: undefined, fableDirectory: undefined });
});
