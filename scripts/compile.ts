import { join } from "node:path";
import { BINARY_NAME } from "../src/install/upgrade/origin.ts";
import { oneChunkAStage } from "./hot-modules.ts";

export const CHECKOUT = join(import.meta.dir, "..");
export const ASSET_FOLDERS = ["templates", "agents", "skills"];
export const LOCAL_BINARY = join(CHECKOUT, "dist", BINARY_NAME);

/** Commonest first. `scripts/order.ts` writes them. */
export const ORDER_FILES = {
  quick: join(import.meta.dir, "order", "quick.txt"),
  receipt: join(import.meta.dir, "order", "receipt.txt"),
  guard: join(import.meta.dir, "order", "guard.txt"),
};

/**
 * Parts of Bun that fable never calls. The compiler cannot prove that of them, since libraries pass `process` around,
 * and they would be a good part of the download. A call to one throws ERR_FEATURE_REMOVED.
 */
const UNUSED_FEATURES = [
  ...["bundler", "test", "inspector", "profiler", "plugin", "fs-router", "native-code", "ffi", "native-addons"],
  ...["webassembly", "image", "sqlite", "sql", "redis", "s3", "html-rewriter", "shell", "webview", "terminal"],
  ...["serve", "http3", "websocket", "udp", "cron", "secrets", "password"],
];

export interface BuildOptions {
  /** Quick to build and slower to run. Native code takes up to half a minute. */
  readonly bytecode?: boolean;
  /** Another machine's target and a Bun executable for it. Bun cannot cross-compile native code, so this is bytecode. */
  readonly cross?: { readonly target: Bun.Build.CompileTarget; readonly executablePath: string };
  /** Where `fable upgrade` looks. */
  readonly latestUrl?: string;
  readonly main?: string;
  readonly recordsOrder?: boolean;
}

export async function compile(outfile: string, options: BuildOptions = {}): Promise<void> {
  const { bytecode, cross, latestUrl = "", main = join(CHECKOUT, "src", "main.ts") } = options;
  const aot = !bytecode && !cross;
  // On Linux Bun's locale is English whatever LANG says. On Windows it may be the user's, and a missing one is fatal.
  const locales = (cross?.target ?? process.platform).includes("linux") ? ["en"] : undefined;
  const order = options.recordsOrder ? { aotRecordOrder: true } : { aotOrder: Object.values(ORDER_FILES) };
  // bun-types does not have these yet.
  const experimental = {
    aot,
    trim: { remove: UNUSED_FEATURES, locales },
    ...(aot && { ...order, functionSource: false }),
  };
  await Bun.build({
    entrypoints: [main],
    format: "esm",
    define: { LATEST_RELEASE_URL: JSON.stringify(latestUrl) },
    ...(!aot && {
      bytecode: true,
      splitting: true,
      minify: { syntax: true, whitespace: true },
      plugins: [oneChunkAStage()],
    }),
    compile: {
      ...experimental,
      ...cross,
      outfile,
      assets: ASSET_FOLDERS.map((folder) => join(CHECKOUT, folder)),
      // A compiled binary otherwise runs code from whatever folder it starts in.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // A hook ends before the JIT could pay for its start, so the JIT waits eight times as long as usual.
      ...(!aot && { jitPolicy: 8 }),
    },
  });
}
