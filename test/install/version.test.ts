import { expect, test } from "bun:test";
import { versionOf } from "../../src/install/doctor/client.ts";

test.each([
  ["2.1.358 (Claude Code)", "2.1.358"],
  ["0.2.0-rc.1", "0.2.0-rc.1"],
  ["no idea", undefined],
])("a program that prints %s has the version %s", async (printed, version) => {
  expect(await versionOf([process.execPath, "-e", `console.log("${printed}")`, "--"])).toBe(version);
});
