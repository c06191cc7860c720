import { describe, expect, test } from "bun:test";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../src/clients/claude/client.ts";
import { REPLY_CAP } from "../../src/clients/claude/reply.ts";
import { mergeVerdicts } from "../../src/hooks/reply.ts";
import { judgeEvent } from "../../src/hooks/runner.ts";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { sessionJournal } from "../../src/project/state/journal.ts";
import { advise, ask, block } from "../../src/project/verdict.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { readReply, Session } from "../support/session.ts";

const HARMFUL = { tool_input: { command: "rm -rf ~" } };

describe("input", () => {
  test.each(["", "{", "null", "[]", "\0\xff", '{"hook_event_name":"Unheard"}', '{"hook_event_name":"toString"}'])(
    "%j is met with silence",
    (input) => {
      expect(new Sandbox({ git: false }).fable(["hook"], { input })).toMatchObject({
        exitCode: 0,
        stdout: "",
        stderr: "",
      });
    },
  );

  test("a byte order mark does not hide a command", () => {
    const sandbox = new Sandbox();
    const input = `\uFEFF${JSON.stringify(new Session(sandbox).payload("PreToolUse.Bash", HARMFUL))}`;
    expect(readReply(sandbox.fable(["hook"], { input }).stdout).decision).toBe("deny");
  });

  test.skipIf(process.platform === "win32" || !Bun.which("perl"))(
    "nor does input that trickles through a non-blocking pipe",
    () => {
      const sandbox = new Sandbox();
      sandbox.write("../payload", JSON.stringify(new Session(sandbox).payload("PreToolUse.Bash", HARMFUL)));
      const unblock = "use Fcntl; fcntl(STDIN, F_SETFL, O_NONBLOCK) or die; exec @ARGV";
      const script = '{ head -c 40 ../payload; sleep 0.5; tail -c +41 ../payload; } | perl -e "$1" "$0" hook';
      expect(readReply(sandbox.run(["sh", "-c", script, FABLE, unblock]).stdout).decision).toBe("deny");
    },
  );

  test("no recorded payload, whole or with a field of the wrong type, makes a rule throw or say allow", () => {
    const sandbox = new Sandbox({ files: { ".fable/LEDGER.md": "- [ ] 1. A card\n" } });
    const session = new Session(sandbox);
    const names = readdirSync(join(import.meta.dir, "../support/fixtures/payloads")).filter((name) =>
      name.endsWith(".json"),
    );
    const broken = {
      tool_input: 7,
      tool_response: null,
      prompt: [],
      error: {},
      last_assistant_message: 1,
      background_tasks: "x",
    };
    for (const name of names.map((file) => file.replace(".json", ""))) {
      for (const fields of [{}, broken]) expect(session.send(name, fields).decision).not.toBe("allow");
    }
    expect(sandbox.exists(join(sandbox.state, "incidents.jsonl"))).toBe(false);
    expect(sandbox.git("status", "--porcelain")).toBe("");
  });

  test("a session id that looks like a path stays inside the private state folder", () => {
    const sandbox = new Sandbox();
    new Session(sandbox, {}, "../../../../escaped").prompt();
    expect(readdirSync(join(sandbox.state, "sessions"))).toHaveLength(1);
    expect(readdirSync(sandbox.home).filter((name) => name.includes("escaped"))).toEqual([]);
    if (process.platform !== "win32") expect(statSync(sandbox.state).mode & 0o777).toBe(0o700);
  });
});

describe("rules", () => {
  const rule = (id, PreToolUse) => ({
    id,
    summary: "",
    on: { PreToolUse: ["shell"] },
    load: async () => ({ default: { PreToolUse } }),
  });

  function judge(sandbox, rules) {
    return sandbox.within(async () => {
      const event = claude.read(JSON.stringify(new Session(sandbox).payload("PreToolUse.Bash")));
      const project = findProject(sandbox.project);
      return mergeVerdicts(
        await judgeEvent(event, { project, config: await loadConfig(project), journal: sessionJournal("s") }, rules),
        REPLY_CAP,
      );
    });
  }

  test("one that throws is logged, and the others still speak", async () => {
    const sandbox = new Sandbox();
    const reply = await judge(sandbox, [rule("faulty", () => JSON.parse("{")), rule("sound", () => block("No."))]);
    expect(reply.decision).toEqual({ kind: "block", reason: "fable [sound]: No." });
    expect(JSON.parse(sandbox.read(join(sandbox.state, "incidents.jsonl")))).toMatchObject({
      kind: "error",
      source: "faulty",
    });
  });

  test("config softens or silences one", async () => {
    const sandbox = new Sandbox({ files: { ".fable/config.jsonc": '{"rules": {"soft": "warn", "mute": "off"}}' } });
    const reply = await judge(sandbox, [
      rule("soft", () => block("Careful.")),
      rule("mute", () => block("Never heard.")),
    ]);
    expect(reply.decision).toBeUndefined();
    expect(reply.forUser).toBe("fable [soft]: Warning only, nothing was stopped. Careful.");
  });

  test("a block outranks a question", async () => {
    const reply = await judge(new Sandbox(), [rule("asks", () => ask("Sure?")), rule("blocks", () => block("No."))]);
    expect(reply.decision).toEqual({ kind: "block", reason: "fable [blocks]: No." });
  });

  test("long messages share the cap, and short ones stay whole", async () => {
    const { forModel } = await judge(new Sandbox(), [
      rule("long", () => advise("😀".repeat(9000))),
      rule("longer", () => advise("x".repeat(90_000))),
      rule("short", () => advise("The end.")),
    ]);
    expect(forModel.length).toBeWithin(REPLY_CAP - 300, REPLY_CAP);
    expect([forModel.isWellFormed(), forModel.endsWith("fable [short]: The end.")]).toEqual([true, true]);
  });
});

describe("a doubled event", () => {
  function uncheckedTurn() {
    const session = new Session(new Sandbox());
    session.prompt();
    session.write("src/app.ts");
    return session;
  }

  test("speaks once when two registrations deliver it at the same time", async () => {
    const session = uncheckedTurn();
    const input = JSON.stringify(session.payload("Stop"));
    const twins = [{}, { CLAUDE_PLUGIN_ROOT: "/plugin" }].map(
      (env) => session.sandbox.start([FABLE, "hook"], { input, env }).done,
    );
    expect((await Promise.all(twins)).map(({ stdout }) => readReply(stdout).decision).sort()).toEqual([
      "block",
      undefined,
    ]);
  });

  test("a true repeat is answered each time, by one of the two", () => {
    const session = uncheckedTurn();
    session.stop();
    const repeat = (env) => session.send("Stop.stop-hook-active", {}, env).stdout !== "";
    const plugin = { CLAUDE_PLUGIN_ROOT: "/plugin" };
    expect([repeat({}), repeat(plugin), repeat(plugin), repeat({})]).toEqual([true, false, true, false]);
  });

  test("forty hooks at once lose no record", async () => {
    const session = new Session(new Sandbox());
    const inputs = Array.from({ length: 40 }, () => JSON.stringify(session.payload("PostToolUse.Write")));
    await Promise.all(inputs.map((input) => session.sandbox.start([FABLE, "hook"], { input }).done));
    const lines = session.sandbox
      .read(join(session.sandbox.state, "sessions", session.id, "edits.jsonl"))
      .trim()
      .split("\n");
    expect(lines.map((line) => JSON.parse(line).v)).toEqual(Array(40).fill(1));
  });
});

describe("with broken surroundings the guard still judges", () => {
  const faults = {
    "a state folder that cannot be made": (sandbox) => ({ FABLE_STATE_DIR: sandbox.path("src/app.ts/state") }),
    "no home": () => ({ HOME: undefined, CLAUDE_CONFIG_DIR: undefined }),
    "no git": (sandbox) => ({ PATH: sandbox.tmp }),
    "a broken config": (sandbox) => sandbox.write(".fable/config.jsonc", "{ nope"),
  };
  test.each(Object.keys(faults))("%s", (name) => {
    const session = new Session(new Sandbox());
    const env = faults[name](session.sandbox) ?? {};
    for (const event of ["SessionStart.startup", "UserPromptSubmit", "PostToolUse.Bash", "Stop"]) {
      expect(session.send(event, {}, env).decision).toBeUndefined();
    }
    expect(session.send("PreToolUse.Bash", { tool_input: { command: "rm -rf /" } }, env).decision).toBe("deny");
  });
});

test("a broken config is reported to the user once", () => {
  const session = new Session(new Sandbox({ files: { ".fable/config.jsonc": '{\n  "checks": {,}\n}' } }));
  expect(session.prompt().forUser).toContain("config.jsonc is ignored: line 2, column 14");
  expect(session.prompt().forUser).toBeUndefined();
});

test("so is one that an ordinary command meets first, and a variable that makes no sense", () => {
  const session = new Session(new Sandbox({ files: { ".fable/config.jsonc": '{"gate": {"loopThreshold": "x"}}' } }));
  const env = { FABLE_WATCHDOG_TIMEOUT: "soon" };
  const ls = () => session.send("PreToolUse.Bash", { tool_input: { command: "ls" } }, env).forUser;
  expect([ls(), ls()]).toEqual([expect.stringContaining("gate.loopThreshold is ignored"), undefined]);
  expect(session.send("UserPromptSubmit", {}, env).forUser).toMatch(
    /^fable \[config\]: FABLE_WATCHDOG_TIMEOUT is ignored.*$/,
  );
});
