import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { programInLine } from "../../src/clients/hook-line.ts";
import { DENIED, type Scenario } from "./scenario.ts";
import type { Stage } from "./stage.ts";

/** As Notepad saves it. */
const SETTINGS = '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n';

function installedHook(stage: Stage, settings: string): string[] {
  const { command, args } = JSON.parse(stage.read(settings).replace(/^\uFEFF/, "")).hooks.PreToolUse[0].hooks[0];
  return args ? [command, ...args] : [...(programInLine(command) ?? []), "hook"];
}

export const COMMAND_SCENARIOS: readonly Scenario[] = [
  {
    name: "install writes a hook that runs, and uninstall restores every byte",
    play(stage) {
      const settings = join(stage.configDirectory, "settings.json");
      stage.write(settings, SETTINGS);
      stage.fable(["install"]);
      const hook = installedHook(stage, settings);
      assert.deepEqual(hook, [stage.native(stage.binary), "hook"]);
      const wipe = stage.payload("PreToolUse", { tool_name: "Bash", tool_input: { command: "rm -rf ~" } });
      assert.match(stage.run(hook, wipe).stdout, DENIED);
      assert(existsSync(join(stage.configDirectory, "skills", "fable-verify", "SKILL.md")));
      assert.match(stage.fable(["install"]), /Nothing to change/);
      stage.fable(["uninstall"]);
      assert.equal(stage.read(settings), SETTINGS);
      assert.deepEqual(readdirSync(stage.configDirectory), ["settings.json"]);
    },
  },
  {
    name: "project scope names the bare program and leaves nothing behind",
    play(stage) {
      stage.fable(["install", "--scope", "project", "--target", stage.native(".")]);
      assert.deepEqual(installedHook(stage, ".claude/settings.json"), ["fable", "hook"]);
      stage.fable(["uninstall", "--scope", "project"]);
      assert.deepEqual(readdirSync(stage.project), ["src"]);
    },
  },
  {
    name: "a binary in winget's package folder is not recorded by that path",
    needs: "windows",
    play(stage) {
      const binary = join(stage.machine.state, "..", "Microsoft", "WinGet", "Packages", "Fable.Harness_x", "fable.exe");
      stage.copyProgram(stage.binary, binary);
      assert.equal(stage.run([stage.native(binary), "install"]).exitCode, 0);
      assert.deepEqual(installedHook(stage, join(stage.configDirectory, "settings.json")), ["fable", "hook"]);
    },
  },
  {
    name: "doctor finds a fresh install healthy",
    needs: "restart",
    play(stage) {
      stage.fable(["install"]);
      assert.match(stage.fable(["doctor"]), /answers/);
    },
  },
  {
    name: "the demo passes",
    needs: "restart",
    play: (stage) => assert.match(stage.fable(["demo"]), /\b(\d+)\/\1\b.*\n$/),
  },
  {
    name: "a checkpoint is saved, listed, loaded and given to a new session",
    play(stage) {
      stage.fable(["checkpoint", "save", "--goal", "Größe prüfen 检查 🚀", "--next", 'say "hi" in C:\\dir\\']);
      assert.match(stage.fable(["checkpoint", "load"]), /Größe prüfen 检查 🚀.*say "hi" in C:\\dir\\/s);
      stage.fable(["checkpoint", "save", "-"], { input: "## Goal\r\nZweiter Schritt für heute\r\n" });
      assert.match(stage.fable(["checkpoint", "list"]), /Zweiter Schritt für heute.*Größe/s);
      assert.match(stage.hook("SessionStart", { source: "startup" }), /Zweiter Schritt für heute/);
    },
  },
  {
    name: "check passes on the exit status of a command",
    play(stage) {
      stage.write(".fable/config.jsonc", '{ "checks": { "good": "echo \\"a b\\" && exit 0", "bad": "exit 3" } }');
      assert.match(stage.fable(["check", "good"]), /a b/);
      stage.fable(["check", "bad"], { status: 3 });
    },
  },
  {
    name: "a card closes only when its acceptance command passes",
    play(stage) {
      stage.fable(["card", "add", "Menü bauen", "--accept", "cd ."]);
      stage.fable(["card", "add", "Never", "--accept", "exit 1"]);
      stage.fable(["card", "done", "1"]);
      stage.fable(["card", "done", "2"], { status: 1 });
      assert.match(stage.fable(["card", "list", "--json"]), /Menü bauen.*"done".*Never.*"open"/s);
    },
  },
  {
    name: "init, remember, recall, status and log",
    play(stage) {
      stage.fable(["init", "--ledger"]);
      stage.fable(["remember", "lesson", "Umlaute überleben"]);
      assert.match(stage.fable(["recall", "überleben"]), /Umlaute überleben/);
      stage.beforeCommand("rm -rf ~");
      assert.match(stage.fable(["log"]), /guard/);
      assert(JSON.parse(stage.fable(["status", "--json"])));
    },
  },
  {
    name: "a silent job is a stall until it reports done",
    play(stage) {
      stage.fable(["heartbeat", "con: a/b", "running", '{"files": 2}', "--timeout", "1"]);
      Bun.sleepSync(2100);
      assert.match(stage.fable(["watchdog", "check"], { status: 1 }), /con: a\/b/);
      stage.fable(["heartbeat", "con: a/b", "done"]);
      stage.fable(["watchdog", "check"]);
    },
  },
  {
    name: "undo brings back a file from the start of the turn",
    needs: "git",
    play(stage) {
      stage.commitAll();
      stage.write("src/größe.ts", "unsaved\r\n");
      stage.hook("UserPromptSubmit", { prompt: "Tidy up." });
      stage.write("src/größe.ts", "");
      stage.fable(["undo", "--yes"]);
      assert.equal(stage.read("src/größe.ts"), "unsaved\r\n");
    },
  },
];
