// `bun scripts/order.ts` records which functions a hook enters, so that the native build can put them side by side.
// An older record still applies to the functions that are unchanged.
import { join } from "node:path";
import { BUSY_PROJECT, Scratch } from "./bench/scratch.ts";
import { compile, ORDER_FILES } from "./compile.ts";

using scratch = new Scratch(BUSY_PROJECT);
const hook = [join(scratch.home, "fable"), "hook"];
await compile(hook[0] ?? "", { recordsOrder: true });

const command = (event: string, line: string, stdout = ""): string =>
  scratch.payload("session", event, { tool_name: "Bash", tool_input: { command: line }, tool_response: { stdout } });
const payloads: Record<keyof typeof ORDER_FILES, string> = {
  quick: command("PostToolUse", 'cd src && git log --oneline -5 | grep -n "start" 2>&1; openssl rand -hex 8'),
  receipt: command("PostToolUse", "cd . && npm test 2>&1 | tail -5", "Tests: 4 passed, 4 total\n"),
  guard: command("PreToolUse", 'for file in $(ls src); do python3 -c "print(1)" > /tmp/out; done; rm -f notes.txt'),
};
scratch.run(hook, scratch.payload("session", "UserPromptSubmit", { prompt: "Go on." }));
scratch.write("src/app.ts", "export const app = 2;\n");
for (const [name, path] of Object.entries(ORDER_FILES))
  scratch.run(hook, payloads[name as keyof typeof payloads], { BUN_AOT_ORDER_OUT: path });
