// Fetches Bun for macOS into .tools/, once. The tests of the signatures need it, and have no network.
import { runtimeFor } from "./cross-compile.ts";
import { TARGETS } from "./targets.ts";

for (const target of TARGETS.filter(({ os }) => os === "darwin")) runtimeFor(target);
