// A client that shares no field with a real one. It shows that the rules know only fable's own event.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { Sandbox } from "../support/sandbox.ts";

const MADE_UP = `
import { runHook } from ${JSON.stringify(join(CHECKOUT, "src/hooks/entry.ts"))};
const shell = (text, result) => ({ action: { kind: "shell", dialect: "bash", text, result } });
const ended = (exitCode, printed) =>
  ({ ending: "exited", exitCode, reportedAsFailure: exitCode !== 0, changedFiles: [], output: () => printed });
const EVENTS = {
  asks: (prompt) => ({ name: "UserPromptSubmit", prompt, sender: "user", endedTasks: [] }),
  wants: (line) => ({ name: "PreToolUse", ...shell(line) }),
  ran: (line, status, printed) => ({ name: "PostToolUse", ...shell(line, ended(Number(status), printed)) }),
  wrote: (path) => ({ name: "PostToolUse", action: { kind: "edit", files: [{ path }] } }),
  says: (lastMessage) => ({ name: "Stop", lastMessage, backgroundTasks: [] }),
};
const client = {
  id: "made-up",
  replyCap: 2000,
  read(payload) {
    const [verb, ...words] = payload.split("|");
    return { client, sessionId: "one", cwd: process.cwd(), canAsk: false, missing: [], ...EVENTS[verb](...words) };
  },
  reply: (_, { decision }) => (decision ? "NO " + decision.reason : ""),
};
await runHook(client);
`;

test("a made-up client gets a denial, a receipt and a held Stop", () => {
  const sandbox = new Sandbox({ files: { "src/app.js": "export const app = 1;\n" } });
  sandbox.write("../client.ts", MADE_UP);
  const send = (...words) => sandbox.run([process.execPath, "../client.ts"], { input: words.join("|") }).stdout;
  sandbox.write("notes.txt", "The user's own.\n");
  send("asks", "Fix the app.");
  expect(send("wants", "git clean -fd")).toMatch(/^NO fable \[guard-loss\].*fable allow/s);
  sandbox.write("src/app.js", "export const app = 2;\n");
  send("wrote", sandbox.path("src/app.js"));
  send("ran", "npm test", 1, "1 failing");
  expect(sandbox.fable(["status"]).stdout).toMatch(/fail.*npm test|npm test.*fail/i);
  expect(send("says", "All tests pass.")).toStartWith("NO fable [done-gate]");
});
