import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { readAsset } from "../../src/system/self.ts";
import { bash, registerHooks, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { TOKEN } from "./fake-secrets.ts";

const REQUEST = "Größe prüfen 🚀 请修复解析器";

function wired(options?) {
  const sandbox = new Sandbox(options);
  registerHooks(sandbox);
  return sandbox;
}

const write = (sandbox, path, content) => ({ tool: "Write", input: { file_path: sandbox.path(path), content } });

test("after /compact the model has the request again, and after /clear it does not", async () => {
  const sandbox = wired();
  const { requests, all } = await runClient(sandbox, {
    prompt: [REQUEST, "/compact", "go on", "/clear", "another task", "/compact", "go on"],
    turns: [write(sandbox, "notes.md", "hello\n"), { text: "Noted." }],
  });
  expect(textSent(all.find(({ kind }) => kind === "compact").body)).toContain("In the summary, keep: the goal");
  expect(textSent(requests[2])).toContain(`the first, answered ---\n${REQUEST}`);
  expect(textSent(requests[2])).toContain("Files changed in this session: notes.md");
  expect(textSent(requests.at(-1))).toContain("the first, answered ---\nanother task");
  expect(textSent(requests.at(-1))).not.toContain(REQUEST);
});

test("automatic compaction restores a request over the cap without the client cutting the reply", async () => {
  const { requests } = await runClient(wired(), {
    prompt: `${REQUEST} ${"filler ".repeat(3000)} THE END`,
    args: ["--allowedTools", "Bash", "--autocompact", "100000"],
    turns: [bash("echo one"), bash("echo two"), { ...bash("echo three"), inputTokens: 99_000 }],
  });
  expect(textSent(requests.at(-1))).toMatch(/read it whole in .*requests\.md.*Größe.*\[… cut …\].* THE END/s);
});

test("installed midway, it finds a skill's request in the client's own transcript", async () => {
  const sandbox = new Sandbox({ files: { ".claude/commands/tidy.md": "Tidy $ARGUMENTS" } });
  const id = crypto.randomUUID();
  await runClient(sandbox, { prompt: [`/tidy ${REQUEST}`, "second wish"], args: ["--session-id", id] });
  registerHooks(sandbox);
  const { requests } = await runClient(sandbox, { prompt: ["/compact", "go on"], args: ["--resume", id] });
  expect(textSent(requests.at(-1))).toContain(
    `first ---\n/tidy ${REQUEST}\n\n--- Request 2, the latest ---\nsecond wish`,
  );
});

test("what one session saves, the next one starts with", async () => {
  const sandbox = wired();
  const save =
    "fable checkpoint save --goal 'Import CSV' --next 'Quoted fields' && fable remember lesson 'Excel adds a BOM'";
  await runClient(sandbox, { turns: [bash(save)] });
  const { requests } = await runClient(sandbox, { prompt: "Find the root cause of the crash" });
  expect(textSent(requests[0])).toMatch(/has not moved.*Import CSV.*Quoted fields.*Excel adds a BOM/s);
  expect(textSent(requests[0])).toContain("fable-deepthink");
});

test("a credential does not reach CLAUDE.md", async () => {
  const sandbox = wired();
  const { requests } = await runClient(sandbox, { turns: [write(sandbox, "CLAUDE.md", `Use ${TOKEN}\n`)] });
  expect(textSent(requests[1])).toContain("fable [memory-privacy]");
  expect(sandbox.exists("CLAUDE.md")).toBe(false);
});

test("the critic cannot edit through its shell", async () => {
  const sandbox = wired();
  sandbox.write(join(sandbox.configDir, "agents", "fable-critic.md"), readAsset("agents/fable-critic.md"));
  const brief = { description: "Review", prompt: "Review it", subagent_type: "fable-critic", run_in_background: false };
  const { all } = await runClient(sandbox, {
    turns: [{ tool: "Agent", input: brief }],
    subagents: [[bash("echo fixed > src/app.ts")]],
  });
  expect(textSent(all.findLast(({ kind }) => kind === "subagent").body)).toContain("fable-critic is read-only");
  expect(sandbox.git("status", "--short")).toBe("");
});

test("the memory is committed when the session ends", async () => {
  const sandbox = wired({ files: { ".fable/config.jsonc": '{ "memory": { "commit": true } }', "old.txt": "" } });
  sandbox.fable(["config", "trust"]);
  rmSync(sandbox.path("old.txt"));
  await runClient(sandbox, { turns: [bash("fable remember worklog 'Looked around'")] });
  expect(sandbox.git("show", "--name-only", "--format=")).toBe(".fable/WORKLOG.md");
});
