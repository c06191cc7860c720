import { describe, expect, test } from "bun:test";
import { treeOf } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";
import { readReply, Session } from "../support/session.ts";
import { CAN_MOUNT, DISK_FAULTS, onSmallDisk } from "./small-disk.ts";

const DRAFT = "a draft\n".repeat(1000);

/** The draft is in a snapshot, and has since been written over. */
function worked() {
  const files = { "src/app.ts": "1\n", ".fable/LEDGER.md": "- [ ] 1. One\n", ".fable/LESSONS.md": "# Lessons\n" };
  const session = new Session(new Sandbox({ files }));
  const { sandbox } = session;
  sandbox.write("src/draft.ts", DRAFT);
  sandbox.fable(["checkpoint", "save", "--goal", "The old goal"]);
  session.prompt();
  sandbox.write("src/draft.ts", "newer\n");
  return { sandbox, session };
}

describe.skipIf(!CAN_MOUNT).each(Object.keys(DISK_FAULTS))("on a %s disk", (fault) => {
  function expectRefusal(sandbox, folder, args) {
    const before = treeOf(sandbox.project);
    const { exitCode, stdout, stderr } = onSmallDisk(sandbox, folder, fault, args);
    expect({ exitCode, said: stdout + stderr }).toEqual({
      exitCode: 1,
      said: expect.stringMatching(DISK_FAULTS[fault].cause),
    });
    expect(stderr).not.toMatch(/^\s+at |^error: E[A-Z]+:/m);
    expect(treeOf(sandbox.project)).toEqual(before);
  }

  test("hooks let work go on, and the guard still judges", () => {
    const { sandbox, session } = worked();
    const decision = (recorded, fields = {}) => {
      const run = onSmallDisk(
        sandbox,
        sandbox.home,
        fault,
        ["hook"],
        JSON.stringify(session.payload(recorded, fields)),
      );
      expect([run.exitCode, run.stderr]).toEqual([0, ""]);
      return readReply(run.stdout).decision;
    };
    const ordinary = [
      "SessionStart.startup",
      "UserPromptSubmit",
      "PreToolUse.Bash",
      "PostToolUse.Bash",
      "PreCompact.auto",
      "SessionEnd",
    ];
    expect(ordinary.map((recorded) => decision(recorded))).toEqual(ordinary.map(() => undefined));
    expect(decision("PreToolUse.Bash", { tool_input: { command: "rm -rf src" } })).toBe("deny");
  });

  test("a hold that cannot be counted does not trap the turn", () => {
    const { sandbox, session } = worked();
    sandbox.write(".fable/LEDGER.md", "- [ ] 1. One\n- [ ] 2. Two\n");
    const stop = JSON.stringify(session.payload("Stop.stop-hook-active"));
    const run = onSmallDisk(sandbox, sandbox.home, fault, ["hook"], stop);
    expect([run.exitCode, run.stderr, readReply(run.stdout).decision]).toEqual([0, "", undefined]);
  });

  test.each([
    "card add Two",
    "card defer 1 blocked",
    "checkpoint save --goal New",
    "remember lesson Pools",
    "undo --yes",
  ])("%s names the cause and changes nothing", (line) => {
    const { sandbox } = worked();
    expectRefusal(sandbox, sandbox.project, line.split(" "));
  });

  test("undo overwrites nothing while it cannot take its own snapshot, and works afterwards", () => {
    const { sandbox } = worked();
    expectRefusal(sandbox, sandbox.state, ["undo", "--yes"]);
    expect([sandbox.fable(["undo", "--yes"]).exitCode, sandbox.read("src/draft.ts")]).toEqual([0, DRAFT]);
  });
});
