import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { marketplaceFiles } from "../../src/install/plugin.ts";
import { bash, runClient } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { NO_POSIX } from "./served.ts";

test.skipIf(NO_POSIX)("without the binary the plugin says once how to get it, and no hook fails", async () => {
  const sandbox = new Sandbox({ git: false });
  for (const [path, content] of marketplaceFiles()) sandbox.write(join(sandbox.root, path), content);
  sandbox.env.PATH = sandbox.env.PATH.replace(`${dirname(FABLE)}:`, "");
  const plugin = join(sandbox.root, "plugins/fable");
  const args = ["--plugin-dir", plugin, "--allowedTools", "Bash", "--include-hook-events"];
  const { stdout, stderr } = await runClient(sandbox, { prompt: ["One.", "Two."], turns: [bash("echo hi")], args });
  const answers = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ subtype }) => subtype === "hook_response");
  expect(answers.map(({ hook_event }) => hook_event)).toContain("PreToolUse");
  expect(answers.filter(({ exit_code, output }) => exit_code !== 0 || output !== "")).toMatchObject([
    { hook_event: "SessionStart", exit_code: 0, output: expect.stringContaining("npm install -g fable-harness") },
  ]);
  expect([stderr, sandbox.read(join(plugin, "README.md"))]).toEqual(["", expect.stringContaining("fable-harness")]);
});
