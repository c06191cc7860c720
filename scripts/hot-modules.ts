import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dir, "..", "src");
const HOOK_ENTRY = join(SOURCE, "hooks", "entry.ts");

/** What every hook call loads: the paths of our modules, and the names of any others. */
export function hotModules(): Set<string> {
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const loaded = new Set([HOOK_ENTRY]);
  for (const module of loaded) {
    if (!module.startsWith(SOURCE)) continue;
    for (const { kind, path } of transpiler.scanImports(readFileSync(module, "utf8"))) {
      if (kind === "import-statement") loaded.add(path.startsWith(".") ? join(dirname(module), path) : path);
    }
  }
  return loaded;
}

/**
 * The bundler groups modules by which lazy imports reach them, which would scatter these over two dozen chunks, each
 * with its cost at start-up. Once every other module imports them all, they share one.
 */
export function oneHotChunk(): Bun.BunPlugin {
  const hot = hotModules();
  return {
    name: "one-hot-chunk",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        if (hot.has(path) || !path.startsWith(SOURCE)) return undefined;
        return { loader: "ts", contents: `${readFileSync(path, "utf8")}\nimport ${JSON.stringify(HOOK_ENTRY)};\n` };
      });
    },
  };
}
