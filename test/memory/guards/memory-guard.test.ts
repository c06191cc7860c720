import { expect, test } from "bun:test";
import { Sandbox } from "../../support/sandbox.ts";
import { OTHER_TOKEN, TOKEN } from "../fake-secrets.ts";
import { judge, rulesFired } from "./judge.ts";

const BLOATED = `${TOKEN}\r\n<system-reminder>\r\nstale\r\n${"- a note\r\n".repeat(4000)}`;
const sandbox = new Sandbox({
  shared: true,
  files: {
    "big/MEMORY.md": BLOATED,
    "CLAUDE.md": `token ghp_HALF${TOKEN.slice(20)}\n`.replace("ghp_HALF", "HALF"),
    ".fable/config.jsonc": '{ "memory": { "privatePatterns": ["Project Falcon"] } }',
    "../.claude/memory/privacy.toml": "\uFEFF# mine\r\npatterns = ['*.corp.example', 'ACME-*-prod', '*']\r\n",
  },
});
const write = (file_path, content) => rulesFired(sandbox, "Write", { file_path, content });
const edit = (file_path, old_string, new_string, more = {}) =>
  rulesFired(sandbox, "Edit", { file_path, old_string, new_string, ...more });

test.each([
  "MEMORY.md",
  "app/claude.md",
  "CLAUDE.local.md",
  ".fable/raw/report.txt",
  "src/../.fable/LESSONS.md",
  ".claude/agent-memory/critic/notes.md",
  "../.claude/memory/topic.md",
  "../.claude/projects/-home-project/memory/topic.md",
])("a credential is denied in %s, and not echoed", async (file_path) => {
  const verdicts = await judge(sandbox, "Write", { file_path, content: `# Notes\nuse ${TOKEN}` });
  expect(verdicts).toMatchObject([
    { kind: "block", rule: "memory-privacy", message: expect.stringContaining("line 2") },
  ]);
  expect(verdicts[0].message).not.toContain(TOKEN.slice(4, 12));
});

test.each(["src/memory/cache.ts", ".env", "docs/notes.md", "my.fable/a.md"])("%s is not memory", async (path) => {
  expect(await write(path, TOKEN)).toEqual([]);
});

test.each([
  ["db1.corp.example", true],
  ["ACME-eu-1-prod", true],
  ["about Project Falcon", true],
  ["acme-eu-prod", false],
  ["ACME- and -prod", false],
  ["db1.corpXexample", false],
])("private patterns: %s", async (content, denied) => {
  expect(await write(".fable/INDEX.md", content)).toEqual(denied ? ["memory-privacy"] : []);
});

test("a private pattern may be declared", async () => {
  expect(await edit(".fable/config.jsonc", '"]', '", "Project Falcon 2"]')).toEqual([]);
});

test("the result of an edit is what counts", async () => {
  expect(await edit("CLAUDE.md", "HALF", TOKEN.slice(0, 20))).toEqual(["memory-privacy"]);
  expect(await edit("CLAUDE.md", "not there", TOKEN)).toEqual(["memory-privacy"]);
  const edits = [
    { old_string: "token", new_string: "key" },
    { old_string: "key", new_string: `${TOKEN} ` },
  ];
  expect(await rulesFired(sandbox, "MultiEdit", { file_path: "CLAUDE.md", edits })).toEqual(["memory-privacy"]);
});

test("pruning passes, even where a secret, a transcript and too many bytes remain", async () => {
  expect(await edit("big/MEMORY.md", "stale\n", "")).toEqual([]);
  expect(await edit("big/MEMORY.md", "a note", "note", { replace_all: true })).toEqual([]);
  expect(await write("big/MEMORY.md", BLOATED.slice(0, -10))).toEqual([]);
  expect(await write("big/MEMORY.md", OTHER_TOKEN)).toEqual(["memory-privacy"]);
});

test("MEMORY.md alone has a budget, in bytes", async () => {
  expect(await edit("big/MEMORY.md", "stale", "staler")).toEqual(["memory-budget"]);
  expect(await write("MEMORY.md", "中\n".repeat(6100))).toEqual([]);
  expect(await write("MEMORY.md", `${"中\n".repeat(6100)}x`)).toEqual(["memory-budget"]);
  expect(await write(".fable/LESSONS.md", "中\n".repeat(9000))).toEqual([]);
});

test("MEMORY.md takes no transcript, and a long line only draws advice", async () => {
  expect(await write("MEMORY.md", "<task-notification>\n<task-id>1</task-id>")).toEqual(["memory-transcript"]);
  expect(await write("MEMORY.md", "Human: hello\n\nAssistant: hi")).toEqual(["memory-transcript"]);
  expect(await write("MEMORY.md", "- Prompts that start with `<task-notification>` are not the user's")).toEqual([]);
  expect(await judge(sandbox, "Write", { file_path: "MEMORY.md", content: "x".repeat(400) })).toMatchObject([
    { kind: "advise" },
  ]);
});

test.each([
  [`echo "key ${TOKEN}" >> CLAUDE.md`, ["memory-privacy"]],
  [`cd .fable && cat > HANDOFF.md <<'END'\n${TOKEN}\nEND`, ["memory-privacy"]],
  [`printf '%s' ${TOKEN} | tee -a ~/.claude/memory/a.md`, ["memory-privacy"]],
  [`sed -i 's/token/${TOKEN}/' CLAUDE.md`, ["memory-privacy"]],
  ["echo more >> big/MEMORY.md", ["memory-budget"]],
  [`sed -i 's/${TOKEN}//' big/MEMORY.md`, []],
  [`sed -i '/${TOKEN}/d' big/MEMORY.md`, []],
  ["sed -i 3,9d big/MEMORY.md", []],
  [`grep -v ${TOKEN} big/MEMORY.md > /tmp/pruned`, []],
  [`echo ${TOKEN} > .env; echo done >> CLAUDE.md`, []],
])("through the shell: %s", async (command, rules) => {
  expect(await rulesFired(sandbox, "Bash", { command })).toEqual(rules);
});

test("with a broken privacy.toml credentials are still denied, and the user is told", async () => {
  const broken = new Sandbox({ git: false, files: { "../.claude/memory/privacy.toml": 'patterns = ["Falcon' } });
  const verdicts = await judge(broken, "Write", { file_path: "CLAUDE.md", content: TOKEN });
  expect(verdicts.map(({ kind }) => kind)).toEqual(["block", "notify"]);
  expect(verdicts[1].message).not.toContain("Falcon");
});

test("through PowerShell", async () => {
  const command = `Add-Content .fable\\HANDOFF.md "key ${TOKEN}"`;
  expect(await rulesFired(sandbox, "PowerShell", { command })).toEqual(["memory-privacy"]);
});
