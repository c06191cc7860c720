import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commandEndings, commandLines } from "../../../src/checks/receipts/commands.ts";
import { claude } from "../../../src/clients/claude/client.ts";
import { configSummary } from "../../../src/hooks/quick/config-summary.ts";
import { settleQuickly } from "../../../src/hooks/quick/settle.ts";
import { sumUpConfig } from "../../../src/hooks/quick/sum-up-config.ts";
import { replyTo } from "../../../src/hooks/runner.ts";
import { findProject } from "../../../src/project/project.ts";
import { projectJournal, sessionJournal } from "../../../src/project/state/journal.ts";
import { edits } from "../../../src/snapshots/edits.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";

const CONFIG = ".fable/config.jsonc";
const config = { checks: { header: "cd src && tail -1 NOTICE" }, guard: { deny: ["./deploy.sh", "npx publish-it"] } };
const files = { [CONFIG]: JSON.stringify(config), ".fable/LEDGER.md": "- [ ] 1. Ship\n", "src/app.ts": "" };
const shared = new Sandbox({ files, shared: true });

async function quickly(event, place) {
  await sumUpConfig(place.project);
  const summary = configSummary(place.project);
  return summary && settleQuickly(event, place, summary) ? "" : undefined;
}

/** The reply and the records that one of the two paths leaves. Undefined if it declined. */
function outcome(path, recorded, fields, sandbox = shared) {
  return sandbox.within(async () => {
    const event = claude.read(JSON.stringify(new Session(sandbox).payload(recorded, fields)));
    const place = { project: findProject(sandbox.project), journal: sessionJournal(event.sessionId) };
    const reply = await path(event, place);
    if (reply === undefined) return undefined;
    const line = place.journal.last(commandLines);
    const entries = [line, line && projectJournal(sandbox.project).last(commandEndings), place.journal.last(edits)];
    return { reply, records: entries.map((entry) => entry && { ...entry, at: 0 }) };
  });
}

const command = (text, response = {}) => ({
  tool_input: { command: text },
  tool_response: { stdout: "", ...response },
});
const write = (path) => ({
  tool_input: { file_path: shared.path(path), content: "a" },
  tool_response: { type: "create" },
});

test.each([
  ["Bash", command("git log --oneline -5 && ls -la src | head -20")],
  ["Bash", command('cd src && grep -rn "$HOME" . | wc -l', { returnCodeInterpretation: "No matches found" })],
  ["Bash", command("ls a || echo none; git add -A && git commit -m \"$(cat <<'EOF'\nTidy\n\nUp\nEOF\n)\"")],
  ["Bash", command("CI=1  openssl rand -hex 8 # a key\nnpm install")],
  ["Bash", command("sleep 100", { backgroundTaskId: "b1" })],
  ["Write", write("src/app.ts")],
  ["Write", write("new/folder/package.json")],
])("both paths leave the same reply and records: %s %j", async (tool, fields) => {
  for (const recorded of [`PreToolUse.${tool}`, `PostToolUse.${tool}`]) {
    const quick = await outcome(quickly, recorded, fields);
    expect(quick).toEqual(await outcome(replyTo, recorded, fields));
  }
});

test.each([
  ["PreToolUse.Bash", command("rm -rf src")],
  ["PreToolUse.Bash", command("ls && ./deploy.sh")],
  ["PreToolUse.Bash", command("npx publish-it")],
  ["PreToolUse.Bash", command("uv run ./deploy.sh")],
  ["PreToolUse.Bash", command("echo fable allow ABC123")],
  ["PreToolUse.Bash", { ...command("mkdir a"), agent_id: "a", agent_type: "kit:fable-critic" }],
  ["PreToolUse.Bash", { ...command("ls"), tool_name: "Agent" }],
  ["PreToolUse.Write", write(CONFIG)],
  ["PreToolUse.Write", write(".claude/settings.local.json")],
  ["PreToolUse.Write", write("docs/CLAUDE.md")],
  ["PreToolUse.Write", write("../.claude/projects/a/memory/notes.md")],
  ["PostToolUse.Bash", command("npm test")],
  ["PostToolUse.Bash", command("ls && node tool.js")],
  ["PostToolUse.Bash", command("tail -1 NOTICE")],
  ["PostToolUse.Bash", command("sort -uo a a")],
  ["PostToolUse.Bash", command("cat .fable/LEDGER.md")],
  ["PostToolUse.Bash", command("git commit -m tidy", { bashEditDiff: { changedFiles: ["src/app.ts"] } })],
  ["PostToolUse.Write", write(".fable/LEDGER.md")],
])("the rules get %s %j", async (recorded, fields) => expect(await outcome(quickly, recorded, fields)).toBeUndefined());

test("so they do a write through a link to a memory file", async () => {
  symlinkSync("CLAUDE.md", shared.path("notes.txt"));
  expect(await outcome(quickly, "PreToolUse.Write", write("notes.txt"))).toBeUndefined();
});

test.each([
  "{ broken",
  '{"checks": 5}',
  '{"rules": {"guard": "off"}}',
  '{"rules": {"receipts": "off"}}',
  '{"guard": {"deny": ["l* -la"]}}',
])("and every call under the config %s", async (text) => {
  const sandbox = new Sandbox({ files: { [CONFIG]: text } });
  expect(await outcome(quickly, "PreToolUse.Bash", command("ls"), sandbox)).toBeUndefined();
});

test("a deny rule for cat also meets the one that quotes a commit message", async () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: '{"guard": {"deny": ["cat"]}}' } });
  const commit = command("git commit -m \"$(cat <<'EOF'\nTidy\nEOF\n)\"");
  expect(await outcome(quickly, "PreToolUse.Bash", commit, sandbox)).toBeUndefined();
});

test.each([
  [CONFIG, "../outside/config.jsonc"],
  [".fable", "../outside"],
])("a config behind the link %s is left to the full path, whatever is summed up already", async (link, target) => {
  const sandbox = new Sandbox({ files: { [CONFIG]: "{}" } });
  sandbox.write("../outside/config.jsonc", "{}");
  expect(await outcome(quickly, "PreToolUse.Bash", command("ls"), sandbox)).toBeDefined();
  rmSync(sandbox.path(link), { recursive: true });
  symlinkSync(sandbox.path(target), sandbox.path(link));
  expect(await outcome(quickly, "PreToolUse.Bash", command("ls"), sandbox)).toBeUndefined();
});

test("a variable of one session does not free a read-only agent in the next", () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: '{"memory": {"readOnlyAgents": ["auditor"]}}' } });
  new Session(sandbox).send("SessionStart.startup", {}, { FABLE_READONLY_AGENTS: "," });
  expect(new Session(sandbox).subagent("a", "auditor").write("src/app.ts").decision).toBe("deny");
});

test("a bad variable that no rule on commands reads leaves the quick path open", async () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: "{}" } });
  sandbox.env.FABLE_ROUTING = "sideways";
  expect(await outcome(quickly, "PreToolUse.Bash", command("ls"), sandbox)).toBeDefined();
});

test("a change of config counts from the very next call", () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: '{"guard": {"deny": ["du"]}}' } });
  const session = new Session(sandbox);
  session.start();
  expect(readdirSync(join(sandbox.state, "config-summaries"))).toHaveLength(1);
  expect(session.beforeCommand("ls").stdout).toBe("");
  sandbox.write(CONFIG, '{"guard": {"deny": ["ls"]}}');
  expect([session.beforeCommand("ls").decision, session.beforeCommand("ls a").decision]).toEqual(["deny", "deny"]);
  sandbox.write(join(sandbox.configDir, "fable.jsonc"), '{"guard": {"deny": ["wc"]}}');
  expect([session.beforeCommand("wc").decision, session.beforeCommand("wc a").decision]).toEqual(["deny", "deny"]);
});

test("a damaged summary is made again, and one that cannot be stored is not needed", () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: '{"guard": {"deny": ["ls"]}}' } });
  const session = new Session(sandbox);
  session.start();
  const folder = join(sandbox.state, "config-summaries");
  const summary = join(folder, readdirSync(folder)[0]);
  const whole = sandbox.read(summary);
  sandbox.write(summary, whole.slice(0, 20));
  expect(session.beforeCommand("ls").decision).toBe("deny");
  expect(sandbox.read(summary)).toBe(whole);
  sandbox.env.FABLE_STATE_DIR = sandbox.path("../other-state");
  mkdirSync(sandbox.env.FABLE_STATE_DIR);
  sandbox.write("../other-state/config-summaries", "");
  expect([session.beforeCommand("ls a").decision, session.beforeCommand("wc").stdout]).toEqual(["deny", ""]);
});

test("an agent cannot rewrite a summary without the user's leave", () => {
  const sandbox = new Sandbox({ files: { [CONFIG]: '{"guard": {"deny": ["ls"]}}' } });
  const session = new Session(sandbox);
  session.start();
  const folder = join(sandbox.state, "config-summaries");
  const summary = join(folder, readdirSync(folder)[0]);
  expect(session.write(summary, "{}").decision).toBe("ask");
  expect(session.beforeCommand(`echo {} > '${summary}'`).decision).toBe("ask");
});
