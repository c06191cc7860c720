// `bun run build` writes dist/fable as native code. `--bytecode` is the quick build, and `--latest-url` is for a release.
import { parseArgs } from "node:util";
import { compile, LOCAL_BINARY } from "./compile.ts";

const { values } = parseArgs({ options: { bytecode: { type: "boolean" }, "latest-url": { type: "string" } } });
await compile(LOCAL_BINARY, { bytecode: values.bytecode, latestUrl: values["latest-url"] });
console.error(`Built ${LOCAL_BINARY}`);
