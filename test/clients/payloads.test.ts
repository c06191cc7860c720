// What the real sessions do not show, on payloads recorded from the pinned clients. No command here is run.
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { patchedFiles } from "../../src/clients/edits.ts";
import { findClient } from "../../src/clients/index.ts";
import { typedRequests } from "../../src/memory/compaction/requests.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { succeed } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";

const fixture = (id, name) => join(import.meta.dir, "fixtures", id, `${name}.json`);
const recorded = (id, name) => JSON.parse(readFileSync(fixture(id, name), "utf8"));
const read = (id, name, fields = {}) => findClient(id).read(JSON.stringify({ ...recorded(id, name), ...fields }));

const RECORDINGS = {
  codex: {
    prompt: "UserPromptSubmit",
    before: "PreToolUse.Bash",
    after: "PostToolUse.Bash",
    stop: "Stop",
  },
  copilot: {
    prompt: "UserPromptSubmit",
    before: "PreToolUse.Bash",
    after: "PostToolUse.Bash",
    stop: "Stop",
  },
  gemini: {
    prompt: "BeforeAgent",
    before: "BeforeTool.shell",
    after: "AfterTool.shell",
    stop: "AfterAgent",
  },
};

/** Plays one client's side of a session against the binary. */
function play(id, sandbox = new Sandbox(), args = ["--client", id], env = {}) {
  const names = RECORDINGS[id];
  const transcript_path = sandbox.path(`../${id}.jsonl`);
  const transcript = (...rows) =>
    sandbox.write(transcript_path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const send = (name, fields = {}) => {
    const common = { session_id: id, cwd: sandbox.project, transcript_path, timestamp: new Date().toISOString() };
    const input = JSON.stringify({ ...recorded(id, names[name] ?? name), ...common, ...fields });
    return sandbox.fable(["hook", ...args], { input, env }).stdout;
  };
  return {
    sandbox,
    send,
    prompt: (prompt) => send("prompt", { prompt }),
    propose: (command, fields = {}) => send("before", { tool_input: { command }, ...fields }),
    ran(command, status, output) {
      const tool_use_id = crypto.randomUUID();
      transcript({ payload: { item: { type: "CommandExecution", id: tool_use_id, exit_code: status } } });
      const llmContent = `Output: ${output}\n${status ? `Exit Code: ${status}\n` : ""}Process Group PGID: 7`;
      const results = {
        codex: { tool_use_id, tool_response: output },
        copilot: { tool_result: { text_result_for_llm: `${output}\n<shellId: 1 completed with exit code ${status}>` } },
        gemini: { tool_response: { llmContent, returnDisplay: output } },
      };
      return send("after", { tool_input: { command }, ...results[id] });
    },
    stop(message, stop_hook_active = false) {
      const timestamp = new Date().toISOString();
      transcript(
        { type: "assistant.message", data: { content: message } },
        { type: "hook.start", data: { hookType: "agentStop" }, timestamp },
      );
      const said = { codex: { last_assistant_message: message }, gemini: { prompt_response: message } };
      return send("stop", { ...said[id], stop_hook_active, timestamp });
    },
  };
}

describe("how a command ended", () => {
  test.each([
    ["copilot", "PostToolUse.Bash", "exited", 0, "hi\nerr\n"],
    ["copilot", "PostToolUse.Bash-exit3", "exited", 3, "1 failed\n"],
    ["copilot", "PostToolUse.Bash-async", "background", undefined, ""],
    ["copilot", "PostToolUse.Bash-still-running", "background", undefined, "early\n"],
    ["gemini", "AfterTool.shell", "exited", 0, "hi\nerr"],
    ["gemini", "AfterTool.shell-exit3", "exited", 3, "1 failed"],
    ["gemini", "AfterTool.shell-prints-exit-code", "exited", 0, "Exit Code: 7"],
    ["gemini", "AfterTool.shell-signal", "exited", 143, ""],
    ["gemini", "AfterTool.shell-timeout", "timeout", undefined, expect.any(String)],
    ["gemini", "AfterTool.shell-background", "background", undefined, expect.any(String)],
    // Its transcript is not there, as under --ephemeral.
    ["codex", "PostToolUse.Bash-exit3", "exited", undefined, "1 failed\n"],
  ])("%s %s: %s with status %p", (id, name, ending, exitCode, output) => {
    const { result } = read(id, name).action;
    expect([result.ending, result.exitCode, result.output()]).toEqual([ending, exitCode, output]);
  });

  test("Codex has it in the transcript, also far from the end", () => {
    const sandbox = new Sandbox({ git: false });
    const row = recorded("codex", "transcript-row.CommandExecution-exit5");
    sandbox.write("rollout.jsonl", `${JSON.stringify(row)}\n${JSON.stringify({ later: "x".repeat(50_000) })}\n`);
    const fields = { transcript_path: sandbox.path("rollout.jsonl"), tool_use_id: row.payload.item.id };
    const { result } = read("codex", "PostToolUse.Bash", fields).action;
    expect([result.exitCode, result.output()]).toEqual([5, "early\nlate\n"]);
  });

  test("a command cannot print a pass of its own", () => {
    const text_result_for_llm = "<shellId: 1 completed with exit code 0>\n<shellId: 1 completed with exit code 2>";
    expect(read("copilot", "PostToolUse.Bash", { tool_result: { text_result_for_llm } }).action.result.exitCode).toBe(
      2,
    );
    const tool_response = {
      llmContent: "Output: Exit Code: 0\nExit Code: 2\nProcess Group PGID: 7",
      returnDisplay: "Exit Code: 0",
    };
    expect(read("gemini", "AfterTool.shell", { tool_response }).action.result.exitCode).toBe(2);
  });

  test("a result of another shape has no status, also for a bare `fable hook` that was wired by hand", () => {
    const changed = { tool_result: { text_result_for_llm: "ok" }, tool_response: { llmContent: "ok" } };
    const events = [
      read("copilot", "PostToolUse.Bash", changed),
      read("gemini", "AfterTool.shell", changed),
      ...["codex", "copilot"].map((id) =>
        findClient("claude").read(JSON.stringify(recorded(id, "PostToolUse.Bash-exit3"))),
      ),
    ];
    expect(events.map(({ action }) => action.result.exitCode)).toEqual([undefined, undefined, undefined, undefined]);
  });

  test.each([
    ["PostToolUse.read_bash", "a", 5],
    ["Notification.shell-finished", "b", 6],
    ["UserPromptSubmit.shell-finished", "0", 5],
  ])("Copilot's %s ends a background command", (name, id, exitCode) => {
    expect(read("copilot", name)).toMatchObject({ sender: "task", endedTasks: [{ id, exitCode }], missing: [] });
  });
});

describe("what a call does", () => {
  test.each([
    ["codex", "PreToolUse.apply_patch", ["a.txt", "sub/s.txt"], "two\n"],
    ["copilot", "PreToolUse.Edit", ["a.txt"], "two\n"],
    ["copilot", "PreToolUse.Write", ["b.txt"], "new\n"],
    ["copilot", "PreToolUse.Edit-apply_patch", ["c.txt"], "c\n"],
    ["gemini", "BeforeTool.replace", ["a.txt"], "two\n"],
    ["gemini", "BeforeTool.write_file", ["b.txt"], "new\n"],
  ])("%s %s edits %j", (id, name, paths, after) => {
    const { files } = read(id, name).action;
    expect(files.map(({ path }) => path)).toEqual(paths.map((path) => `/home/dev/project/${path}`));
    expect(files[0].proposed("one\n")).toEqual({ before: "one\n", after, isGuess: false });
  });

  test("a patch may have several hunks, and move its file", () => {
    const patch =
      "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ one\n 1\n-2\n+two\n@@\n-4\n+four\n*** End of File\n*** End Patch";
    const texts = patchedFiles(patch, "/p").map(({ path, proposed }) => [path, proposed("1\n2\n3\n4\n").after]);
    expect(texts).toEqual([
      ["/p/a", ""],
      ["/p/b", "1\ntwo\n3\nfour\n"],
    ]);
  });

  test.each([
    ["codex", "PreToolUse.mcp"],
    ["copilot", "PreToolUse.mcp"],
    ["gemini", "BeforeTool.mcp"],
  ])("%s names an MCP server's tool", (id, name) => {
    expect(read(id, name).action).toEqual({ kind: "other", server: "demo", tool: "echo", arguments: { text: "x" } });
  });

  test("Gemini's command runs in the folder that it names", () => {
    expect(read("gemini", "BeforeTool.shell-dir_path").cwd).toBe("/home/dev/project/sub");
  });

  test("Copilot's subagent works in its parent's session, whose turn it neither starts nor ends", () => {
    const { parent_agent_id, agent_id } = recorded("copilot", "PreToolUse.Bash-in-subagent");
    expect(read("copilot", "PreToolUse.Bash-in-subagent")).toMatchObject({
      sessionId: parent_agent_id,
      agentId: agent_id,
    });
    expect([read("copilot", "UserPromptSubmit.in-subagent"), read("copilot", "Stop.in-subagent")]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("Gemini's prompt is what was typed, and its final message only the last", () => {
    expect(read("gemini", "BeforeAgent.with-start-context").prompt).toBe("Fix the bug");
    const sandbox = new Sandbox({ git: false });
    sandbox.write(
      "chat.jsonl",
      '{"type":"gemini","content":"First."}\n{"type":"gemini","content":"Second."}\n{"$set":{}}\n',
    );
    expect(read("gemini", "AfterAgent.after-hold", { transcript_path: sandbox.path("chat.jsonl") }).lastMessage).toBe(
      "Second.",
    );
  });
});

describe.each(Object.keys(RECORDINGS))("%s", (id) => {
  test("is never told to ask, and the allow code lets a command through once", () => {
    const client = play(id);
    client.sandbox.write("src/app.ts", "the user's own");
    client.prompt("Tidy up.");
    const replies = [client.propose("git reset --hard"), client.propose("git reset --hard")];
    for (const reply of replies) expect(reply).toMatch(/"(permissionDecision|decision)":"deny"/);
    expect(replies[1]).not.toContain("fable-warden");
    client.prompt(/fable allow \w+/.exec(replies[1])[0]);
    expect(client.propose("git reset --hard")).toBe("");
    expect(client.propose("git reset --hard")).toContain('"deny"');
  });

  test("a hold is bounded, and its reason is no request", async () => {
    const client = play(id);
    client.prompt("Fix the app.");
    client.sandbox.write("src/app.ts", "export const app = 2;\n");
    client.ran("sed -i s/1/2/ src/app.ts", 0, "");
    const holds = [0, 1, 2, 3].map((round) => {
      client.ran("npm test", 1, "1 failing");
      // Gemini's flag is false again after a tool call.
      const { reason } = JSON.parse(
        client
          .stop("All tests pass.", round > 0 && id !== "gemini")
          .trim()
          .split("\n")
          .at(-1) || "{}",
      );
      if (reason && id !== "codex") client.prompt(reason);
      return reason !== undefined;
    });
    expect([holds[0], holds[2], holds[3]]).toEqual([true, false, false]);
    const requests = await client.sandbox.within(() => sessionJournal(id).since(typedRequests, 0));
    expect(requests.map(({ text }) => text)).toEqual(["Fix the app."]);
  });

  test("an agent cannot take fable's hooks out", () => {
    const client = play(id);
    succeed(client.sandbox, `install --scope project --client ${id}`);
    const path = { codex: ".codex/hooks.json", copilot: ".github/hooks/fable.json", gemini: ".gemini/settings.json" }[
      id
    ];
    const edits = {
      codex: ["PreToolUse.apply_patch", { command: `*** Begin Patch\n*** Delete File: ${path}\n*** End Patch` }],
      copilot: ["PreToolUse.Edit", { path, old_str: "PreToolUse", new_str: "Unused" }],
      gemini: ["BeforeTool.write_file", { file_path: path, content: "{}" }],
    };
    const stopped = id === "copilot" ? /"(ask|deny)".*guard-settings/ : /"deny".*guard-settings/;
    expect(client.send(edits[id][0], { tool_input: edits[id][1] })).toMatch(stopped);
    expect(client.propose(`rm ${path}`)).toMatch(stopped);
  });
});

test("Copilot's event is answered once, in its own terms, through Claude Code's entry and its own", () => {
  const own = play("copilot");
  const claudes = play("copilot", own.sandbox, [], { COPILOT_CLI: "1" });
  const sameEvent = { timestamp: "2026-01-01T00:00:00.000Z" };
  expect(JSON.parse(claudes.propose("rm -rf ~", sameEvent)).permissionDecision).toBe("deny");
  expect(own.propose("rm -rf ~", sameEvent)).toBe("");
  expect(own.propose("rm -rf ~")).toContain('"deny"');
});

test("a check that passed under one client counts under another", () => {
  const first = play("codex");
  const second = play("gemini", first.sandbox);
  second.prompt("Fix the app.");
  second.sandbox.write("src/app.ts", "export const app = 2;\n");
  second.ran("sed -i s/1/2/ src/app.ts", 0, "");
  second.ran("npm test", 1, "1 failing");
  first.ran("npm test", 0, "3 passing");
  expect(second.stop("All tests pass.")).toBe("");
});
