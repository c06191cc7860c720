import { compile, LOCAL_BINARY } from "./compile.ts";

await compile(LOCAL_BINARY);
console.error(`Built ${LOCAL_BINARY}`);
