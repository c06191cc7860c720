import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE = join(import.meta.dir, "..", "src");
const HOOK_ENTRY = "hooks/entry.ts";
/** What a hook loads, step by step: for any call, to start git, for a command that the rules read, and for a check's receipt. */
const STAGES = [
  [HOOK_ENTRY],
  ["snapshots/early-status.ts"],
  ["hooks/runner.ts", "guard/examine.ts", "checks/receipts/record.ts"],
  ["snapshots/snapshot.ts"],
  ["checks/receipts/from-shell.ts"],
];
const LAZY_IMPORT = /(?<!typeof )\bimport\("(\.[^"]+)"\)/g;

const transpiler = new Bun.Transpiler({ loader: "ts" });

/** The paths of our modules, and the names of any others. */
function importsOf(module: string, wanted: Bun.ImportKind): string[] {
  return transpiler
    .scanImports(readFileSync(module, "utf8").replace(/^#!.*/, ""))
    .filter(({ kind }) => kind === wanted)
    .map(({ path }) => (path.startsWith(".") ? join(dirname(module), path) : path));
}

function loadedBy(entries: readonly string[]): Set<string> {
  const loaded = new Set(entries.map((entry) => join(SOURCE, entry)));
  for (const module of loaded)
    if (module.startsWith(SOURCE)) for (const imported of importsOf(module, "import-statement")) loaded.add(imported);
  return loaded;
}

/** What every hook call loads. */
export function hotModules(): Set<string> {
  return loadedBy([HOOK_ENTRY]);
}

/**
 * The bundler groups modules by which lazy imports reach them, which would scatter a hook's over a hundred chunks, each
 * with its cost at start-up. Here each stage gets one module through which all of it is reached, and so one chunk.
 */
export function oneChunkAStage(): Bun.BunPlugin {
  const stages = STAGES.map((entries) => [...loadedBy(entries)].filter((module) => module.startsWith(SOURCE)));
  const stageOf = (module: string): number => stages.findIndex((stage) => stage.includes(module));
  const sources = [...new Bun.Glob("**/*.ts").scanSync({ cwd: SOURCE, absolute: true })];
  const lazy = [...new Set(sources.flatMap((module) => importsOf(module, "dynamic-import")))];

  function stageModule(stage: number): string {
    const own = stages[stage]?.filter((module) => stageOf(module) === stage) ?? [];
    const lineFor = (module: string): string =>
      `${lazy.includes(module) ? `export * as lazy${lazy.indexOf(module)} from` : "import"} ${JSON.stringify(module)};`;
    return own.map(lineFor).join("\n");
  }

  function throughStages(module: string): string {
    const reached = new Set(importsOf(module, "import-statement").map(stageOf));
    const others = [...reached].filter((stage) => stage >= 0 && stage !== stageOf(module));
    const text = readFileSync(module, "utf8").replace(LAZY_IMPORT, (asWritten, path: string) => {
      const target = join(dirname(module), path);
      if (stageOf(target) < 0) return asWritten;
      return `import("stage:${stageOf(target)}").then((stage) => stage.lazy${lazy.indexOf(target)})`;
    });
    return [text, ...others.map((stage) => `import "stage:${stage}";`)].join("\n");
  }

  return {
    name: "one-chunk-a-stage",
    setup(build) {
      build.onResolve({ filter: /^stage:/ }, ({ path }) => ({ path: path.slice("stage:".length), namespace: "stage" }));
      build.onLoad({ filter: /./, namespace: "stage" }, ({ path }) => ({
        loader: "ts",
        contents: stageModule(Number(path)),
      }));
      build.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        path.startsWith(SOURCE) ? { loader: "ts", contents: throughStages(path) } : undefined,
      );
    },
  };
}
