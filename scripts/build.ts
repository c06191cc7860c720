// `bun run build` writes dist/fable. `--bytecode` is the quick build, which every other platform gets anyway.
import { parseArgs } from "node:util";
import { compile, compileToBytecode, LOCAL_BINARY } from "./compile.ts";

const { values } = parseArgs({ options: { bytecode: { type: "boolean" } } });
await (values.bytecode ? compileToBytecode(LOCAL_BINARY) : compile(LOCAL_BINARY));
console.error(`Built ${LOCAL_BINARY}`);
