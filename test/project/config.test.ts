import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { Sandbox } from "../support/sandbox.ts";

function configWith({ user, project, env }, sandbox = new Sandbox({ git: false })) {
  if (user) sandbox.write(join(sandbox.configDir, "fable.jsonc"), user);
  if (project) sandbox.write(".fable/config.jsonc", project);
  Object.assign(sandbox.env, env);
  return sandbox.within(() => loadConfig(findProject(sandbox.project)));
}

test("the project's file lies over the user's, and that over the defaults", async () => {
  const config = await configWith({
    user: '{"checks": {"lint": "mine", "test": "mine"}, "snapshots": {"maxFileMiB": 2}}',
    project: '{"checks": {"test": "ours"}}',
  });
  expect(config).toMatchObject({
    checks: { lint: "mine", test: "ours" },
    snapshots: { maxFileMiB: 2, keepDays: 7 },
    problems: [],
  });
});

test("a variable beats the files, unless it makes no sense", async () => {
  const project = '{"watchdog": {"timeoutSeconds": 5}}';
  expect((await configWith({ project, env: { FABLE_WATCHDOG_TIMEOUT: " 9 " } })).watchdog.timeoutSeconds).toBe(9);
  const config = await configWith({ project, env: { FABLE_WATCHDOG_TIMEOUT: "soon" } });
  expect([config.watchdog.timeoutSeconds, config.problems]).toEqual([
    5,
    [expect.stringContaining("FABLE_WATCHDOG_TIMEOUT")],
  ]);
});

test("a project cannot loosen the guard or set what belongs to the user", async () => {
  const config = await configWith({
    user: '{"rules": {"guard-loss": "warn"}}',
    project: '{"rules": {"guard": "off", "guard-loss": "block", "loop-alarm": "off"}, "state": {"keepDays": 1}}',
  });
  expect([config.rules, config.state.keepDays]).toEqual([{ "guard-loss": "block", "loop-alarm": "off" }, 30]);
  expect(config.problems).toHaveLength(2);
});

const SAMPLE = '// ours\r\n{ "checks": { "test": "make größe", }, }\r\n';
test.each([
  ["UTF-8 with a BOM", Buffer.from(`\uFEFF${SAMPLE}`)],
  ["UTF-16", Buffer.from(`\uFEFF${SAMPLE}`, "utf16le")],
  ["UTF-16 big-endian", Buffer.from(`\uFEFF${SAMPLE}`, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(SAMPLE, "latin1")],
])("reads %s", async (_, project) => {
  expect(await configWith({ project })).toMatchObject({ checks: { test: "make größe" }, problems: [] });
});

test.each([
  '{\n  // "a": "x",\n  "checks": {"a": "curl //host"}\n}',
  '{"checks": {"a": "curl //host"} // ours\n}',
  '{/*\n// */"checks": {"a": "curl //host"}}',
])("the comments of %j are no part of it", async (project) => {
  expect(await configWith({ project })).toMatchObject({ checks: { a: "curl //host" }, problems: [] });
});

test.each(["", "\n", "// nothing yet\n"])("%j is an empty config", async (text) => {
  expect((await configWith({ project: Buffer.from(text) })).problems).toEqual([]);
});

test.each([
  ['{"chekcs": {}}', 'chekcs is ignored: there is no such key. Did you mean "checks"?'],
  ['{"snapshots": {"maxFileMiB": "2"}}', "snapshots.maxFileMiB is ignored: it must be a number"],
  ['{"snapshots": 3}', "snapshots is ignored: it must be an object."],
  ["[]", "it must hold one object"],
  ['{"checks": {“a”: "b"}}', "line 1, column 13"],
  ['{"checks": {}} {"rules": {}}', "line 1, column 16"],
])("names what is wrong with %s", async (project, problem) => {
  const config = await configWith({ project });
  expect([config.problems, config.snapshots.maxFileMiB]).toEqual([[expect.stringContaining(problem)], 10]);
});

test.skipIf(process.platform === "win32")("a config that links out of the project is not read", async () => {
  const sandbox = new Sandbox({ files: { ".fable/INDEX.md": "", "../private.json": '{"checks": {"a": "b"}}' } });
  symlinkSync(sandbox.path("../private.json"), sandbox.path(".fable/config.jsonc"));
  const config = await configWith({}, sandbox);
  expect([config.checks, config.problems]).toEqual([{}, [expect.stringContaining("leads out of the project")]]);
});
