// Moves this process into a throwaway home.

import { afterAll, afterEach, setDefaultTimeout } from "bun:test";
import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { removeFolder } from "../../src/system/temporaries.ts";
import { removeSandboxes } from "./sandbox.ts";

const home = realpathSync(mkdtempSync(join(tmpdir(), "fable-home-")));
for (const name of Object.keys(process.env)) {
  if (/^(FABLE_|CLAUDE|ANTHROPIC_|XDG_|GIT_|HARDMODE_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  LOCALAPPDATA: home,
  GIT_CEILING_DIRECTORIES: dirname(home),
});

setDefaultTimeout(60_000);
afterEach(() => removeSandboxes());
afterAll(() => {
  removeSandboxes({ shared: true });
  removeFolder(home);
});
