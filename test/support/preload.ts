// Builds the binary the quick way if it is out of date, and moves this process into a throwaway home.

import { afterAll, afterEach, setDefaultTimeout } from "bun:test";
import { existsSync, mkdtempSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ASSET_FOLDERS, CHECKOUT, LOCAL_BINARY } from "../../scripts/compile.ts";
import { removeFolder } from "../../src/system/temporaries.ts";
import { removeSandboxes } from "./sandbox.ts";

const sources = [
  ...new Bun.Glob(`{src,scripts,${ASSET_FOLDERS}}/**`).scanSync({ cwd: CHECKOUT, dot: true, onlyFiles: false }),
];
const changed = (path) => statSync(join(CHECKOUT, path)).mtimeMs > statSync(LOCAL_BINARY).mtimeMs;
if (!existsSync(LOCAL_BINARY) || [...sources, "package.json"].some(changed)) {
  const build = Bun.spawnSync([process.execPath, "scripts/build.ts", "--bytecode"], { cwd: CHECKOUT });
  if (!build.success) throw new Error(build.stderr.toString());
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "fable-home-")));
for (const name of Object.keys(process.env)) {
  if (/^(FABLE_|CLAUDE|ANTHROPIC_|XDG_|GIT_|HARDMODE_)/.test(name)) delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home, LOCALAPPDATA: home });

setDefaultTimeout(60_000);
afterEach(() => removeSandboxes());
afterAll(() => {
  removeSandboxes({ shared: true });
  removeFolder(home);
});
