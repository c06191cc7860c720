// `bun run build` writes dist/fable as native code. `--bytecode` is the quick build, `--if-stale` keeps a binary that
// is newer than its sources, and `--latest-url` is for a release.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ASSET_FOLDERS, CHECKOUT, compile, LOCAL_BINARY } from "./compile.ts";

function isStale(): boolean {
  if (!existsSync(LOCAL_BINARY)) return true;
  const builtAt = statSync(LOCAL_BINARY).mtimeMs;
  const sources = new Bun.Glob(`{src,scripts,${ASSET_FOLDERS}}/**`);
  const paths = ["package.json", ...sources.scanSync({ cwd: CHECKOUT, dot: true, onlyFiles: false })];
  return paths.some((path) => statSync(join(CHECKOUT, path)).mtimeMs > builtAt);
}

const { values } = parseArgs({
  options: { bytecode: { type: "boolean" }, "if-stale": { type: "boolean" }, "latest-url": { type: "string" } },
});
if (!values["if-stale"] || isStale()) {
  await compile(LOCAL_BINARY, { bytecode: values.bytecode, latestUrl: values["latest-url"] });
  console.error(`Built ${LOCAL_BINARY}`);
}
