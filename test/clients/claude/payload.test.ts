import { expect, test } from "bun:test";
import { claude } from "../../../src/clients/claude/client.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { recordedPayload } from "../../support/session.ts";

test.each([
  ["1", "bypassPermissions", true],
  ["1", "dontAsk", true],
  ["0", "default", false],
  [undefined, "default", true],
  [undefined, "bypassPermissions", false],
])("attended is %p and the mode %s, so a question reaches the user: %p", async (attended, permission_mode, canAsk) => {
  const sandbox = new Sandbox({ git: false });
  sandbox.env.CLAUDE_CODE_SESSION_ATTENDED = attended;
  const payload = JSON.stringify({ ...recordedPayload("PreToolUse.Bash"), permission_mode });
  expect(await sandbox.within(() => claude.read(payload).canAsk)).toBe(canAsk);
});
