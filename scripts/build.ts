// `bun run build [--bytecode] [--record-order]` writes dist/fable. See docs/performance.md for the two flags.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BYTECODE, compile, compileWith, LOCAL_BINARY, ORDER_FOLDER } from "./compile.ts";
import { BUSY_PROJECT, Scratch } from "./scratch.ts";

async function recordOrder(): Promise<void> {
  using scratch = new Scratch(BUSY_PROJECT);
  const recorder = join(scratch.home, "fable");
  await compileWith(recorder, ["--aot", "--aot-record-order"]);
  rmSync(ORDER_FOLDER, { recursive: true, force: true });
  mkdirSync(ORDER_FOLDER);
  scratch.run([recorder, "hook"], scratch.payload("order", "UserPromptSubmit", { prompt: "Go on." }));
  for (const [index, payload] of Object.values(scratch.ordinaryCalls()).entries()) {
    scratch.run([recorder, "hook"], payload("order"), { BUN_AOT_ORDER_OUT: join(ORDER_FOLDER, `${index + 1}.txt`) });
  }
}

const { values } = parseArgs({ options: { bytecode: { type: "boolean" }, "record-order": { type: "boolean" } } });
if (values["record-order"]) await recordOrder();
await (values.bytecode ? compileWith(LOCAL_BINARY, BYTECODE) : compile(LOCAL_BINARY));
console.error(`Built ${LOCAL_BINARY}`);
