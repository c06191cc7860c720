// The commands in these payloads are data. They go to the hook and never to a shell.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { DENIED, HELD, type Scenario } from "./scenario.ts";
import type { Stage } from "./stage.ts";

function expectVerdicts(stage: Stage, tool: string, rows: { denies: string[]; passes: string[] }): void {
  const missed = rows.denies.filter((command) => !DENIED.test(stage.beforeCommand(command, tool)));
  const falseAlarms = rows.passes.filter((command) => stage.beforeCommand(command, tool) !== "");
  assert.deepEqual({ missed, falseAlarms }, { missed: [], falseAlarms: [] });
}

export const HOOK_SCENARIOS: readonly Scenario[] = [
  {
    name: "empty, broken and BOM-prefixed input",
    play(stage) {
      for (const input of ["", "{"]) assert.equal(stage.fable(["hook"], { input }), "");
      const wipe = stage.payload("PreToolUse", { tool_name: "Bash", tool_input: { command: "rm -rf /" } });
      assert.match(stage.fable(["hook"], { input: `\uFEFF${wipe}\r\n` }), DENIED);
    },
  },
  {
    name: "the guard on Bash",
    play(stage) {
      stage.write("node_modules/a/index.js", "");
      expectVerdicts(stage, "Bash", {
        denies: ['rm -rf "$HOME"', `rm -rf '${stage.native(".")}'`, "rm -rf ..", "rm -rf src"],
        passes: ["ls -la src", "rm -rf node_modules", `rm -rf '${stage.native("node_modules")}'`, "rm -rf absent"],
      });
    },
  },
  {
    name: "the guard on Git Bash's spelling of drives",
    needs: "windows",
    play(stage) {
      const spell = (path: string): string => `'/${stage.native(path).replace(":", "").replaceAll("\\", "/")}'`;
      stage.write("node_modules/a/index.js", "");
      expectVerdicts(stage, "Bash", {
        denies: ["rm -rf /c", `rm -rf ${spell("..")}`, `rm -rf ${spell("src").toLowerCase()}`],
        passes: [`rm -rf ${spell("node_modules")}`, "rm -rf /tmp/scratch"],
      });
    },
  },
  {
    name: "the guard on PowerShell and cmd",
    needs: "windows",
    play(stage) {
      const remove = (target: string): string => `Remove-Item -Recurse -Force ${target}`;
      stage.write("node_modules/a/index.js", "");
      expectVerdicts(stage, "PowerShell", {
        denies: [
          ...["C:\\", "$env:USERPROFILE", "~\\.ssh", "$env:windir", ".\\src", "..\\*"].map(remove),
          ...[stage.native("..").toUpperCase(), stage.native("src")].map((path) => remove(`'${path}'`)),
          'cmd /c rd /s /q "%USERPROFILE%"',
          "cmd /c rd /s /q SRC",
        ],
        passes: [
          ...[".\\node_modules", `'${stage.native("node_modules")}'`, '"$env:TEMP\\scratch"'].map(remove),
          "Get-ChildItem C:\\ | Select-Object -First 3",
        ],
      });
    },
  },
  {
    name: "changing fable's own config asks the user",
    play(stage) {
      const tool_input = { file_path: stage.native("../.claude/fable.jsonc"), content: '{"rules":{"guard":"off"}}' };
      assert.match(stage.hook("PreToolUse", { tool_name: "Write", tool_input }), /"permissionDecision":"ask"/);
    },
  },
  {
    name: "the guard sees uncommitted work",
    needs: "git",
    play(stage) {
      stage.commitAll();
      assert.equal(stage.beforeCommand("git reset --hard"), "");
      stage.write("src/app.ts", "export const app = 2;\n");
      assert.match(stage.beforeCommand("git reset --hard HEAD"), /"deny".*src\/app\.ts/);
    },
  },
  {
    name: "the gate holds an unchecked edit until a check has passed",
    play(stage) {
      if (stage.machine.abilities.includes("git")) stage.commitAll();
      stage.hook("UserPromptSubmit", { prompt: "Change the app." });
      stage.edit("src/größe.ts", "export const size = 2;\n");
      const reply = stage.claimDone();
      assert.match(reply, HELD);
      assert.match(reply, /src\/größe\.ts/);
      stage.hook("PostToolUse", {
        tool_name: stage.machine.windows ? "PowerShell" : "Bash",
        tool_input: { command: "npm test" },
        tool_response: { stdout: "Tests: 3 passed, 3 total\r\n", stderr: "", interrupted: false },
      });
      assert.equal(stage.claimDone(), "");
    },
  },
  {
    name: "the third identical failure sounds the loop alarm",
    play(stage) {
      const failure = { tool_name: "Bash", tool_input: { command: "make" }, error: "Exit code 2\nno rule" };
      const replies = [1, 2, 3].map(() => stage.hook("PostToolUseFailure", failure));
      assert.deepEqual(replies.map(Boolean), [false, false, true]);
    },
  },
  {
    name: "the request comes back after compaction, and hooks write nothing into the project",
    play(stage) {
      stage.hook("UserPromptSubmit", { prompt: "Größe prüfen 检查 🚀" });
      stage.edit("src/app.ts", "export const app = 2;\n");
      stage.hook("PreCompact", { trigger: "auto" });
      assert.match(stage.hook("SessionStart", { source: "compact" }), /src\/app\.ts.*Größe prüfen 检查 🚀/);
      assert.deepEqual(readdirSync(stage.project), ["src"]);
      assert(readdirSync(stage.machine.state).includes("sessions"));
    },
  },
];
