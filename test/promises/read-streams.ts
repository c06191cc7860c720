// A program of its own, because it exposes the streams that their modules keep private.
// It prints each stream's schema, and how many entries today's reader finds in each file named on its command line.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Journal } from "../../src/project/state/journal.ts";

const PRIVATE_STREAM = /^const (?=\w+ = defineStream\()/gm;
const source = (path) => readFileSync(path, "utf8");
const modules = [
  ...new Bun.Glob("**/*.ts").scanSync({ cwd: join(import.meta.dir, "../../src"), absolute: true }),
].filter((path) => source(path).includes("= defineStream("));

Bun.plugin({
  name: "export every stream",
  setup(build) {
    build.onLoad({ filter: new RegExp(modules.map(RegExp.escape).join("|")) }, ({ path }) => ({
      contents: source(path).replace(PRIVATE_STREAM, "export const "),
      loader: "ts",
    }));
  },
});

const streams = [];
for (const path of modules) streams.push(...Object.values(await import(path)).filter((value) => value?.shape?.fits));

function entriesIn(path) {
  const stream = streams.find(({ name }) => name === basename(path, ".jsonl"));
  return stream ? [...new Journal(() => dirname(path)).newestFirst(stream)].length : 0;
}

console.log(
  JSON.stringify({
    schemas: Object.fromEntries(streams.map(({ name, shape }) => [name, shape.schema])),
    entries: Object.fromEntries(process.argv.slice(2).map((path) => [path, entriesIn(path)])),
  }),
);
