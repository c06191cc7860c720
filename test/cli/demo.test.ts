import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { drawPicture, PICTURE } from "../../scripts/picture.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";

test("every story behaves, whatever the user's config says, and nothing is left behind", () => {
  const sandbox = new Sandbox();
  sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"rules": {"guard": "off", "done-gate": "off"}}');
  const demo = sandbox.fable(["demo"]);
  expect([demo.exitCode, demo.stdout.trimEnd().endsWith(" 8/8")]).toEqual([0, true]);
  expect([readdirSync(sandbox.tmp), sandbox.exists(sandbox.state), sandbox.git("status", "--porcelain")]).toEqual([
    [],
    false,
    "",
  ]);
});

test("without git it plays the stories that need none", () => {
  const sandbox = new Sandbox();
  expect(sandbox.fable(["demo"], { env: { PATH: sandbox.tmp } }).stdout).toEndWith(" 6/6\n");
});

test.skipIf(process.platform === "win32")("exits 1 when a story misbehaves", () => {
  const sandbox = new Sandbox();
  sandbox.write("broken/git", "#!/bin/sh\n", 0o755);
  const demo = sandbox.fable(["demo"], { env: { PATH: [sandbox.path("broken"), sandbox.env.PATH].join(delimiter) } });
  expect(demo).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("FAILED") });
});

test("the README's picture is current: `bun scripts/picture.ts` draws it", () => {
  expect(drawPicture([FABLE])).toBe(readFileSync(PICTURE, "utf8"));
});
