import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { RULES, ruleIds } from "../../src/hooks/registry.ts";
import { loadConfig } from "../../src/project/config/config.ts";
import { findProject } from "../../src/project/project.ts";
import { levelOf } from "../../src/project/rule.ts";
import { NEVER_OFF, switches, switchJournal } from "../../src/project/state/switches.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const userFile = (sandbox) => join(sandbox.configDir, "fable.jsonc");
const configOf = (sandbox) => sandbox.within(() => loadConfig(findProject(sandbox.project)));
const FAILED = { exit: 1, output: "FAIL src/app.test.ts\nTests: 1 failed, 1 total\n" };
const PASSED = { output: "Tests: 1 passed, 1 total\n" };

describe("off and on", () => {
  test("off lets a turn end and a loss pass, with a snapshot; catastrophes stay denied; each session is told", () => {
    const sandbox = new Sandbox();
    sandbox.write("src/app.ts", "mine\n");
    const session = new Session(sandbox);
    expect(sandbox.fable(["off", "--for", "1h"]).stdout).toMatch(/^fable is off in this project until \d{4}-/);
    expect([session.start().forUser, session.prompt().forUser]).toEqual([
      expect.stringContaining("fable is off"),
      undefined,
    ]);
    expect(session.beforeCommand("git reset --hard").stdout).toBe("");
    expect(session.beforeCommand("rm -rf ~").decision).toBe("deny");
    session.write("src/app.ts");
    session.command("npm test", FAILED);
    expect(session.stop("Done. All tests pass.").stdout).toBe("");
    sandbox.fable(["undo", "--yes"]);
    expect(sandbox.read("src/app.ts")).toBe("mine\n");
    expect(sandbox.fable(["on"]).stdout).toBe("fable is on.\n");
    expect(new Session(sandbox).beforeCommand("git reset --hard").decision).toBe("deny");
  });

  test("a named rule takes its parts with it, and a switch runs out", async () => {
    const sandbox = new Sandbox();
    sandbox.fable(["off", "guard", "hints"]);
    sandbox.fable(["on", "hints"]);
    const expired = { off: true, rules: ["done-gate"], until: Date.now() - 1 };
    await sandbox.within(() => switchJournal(findProject(sandbox.project)).append(switches, expired));
    const config = await configOf(sandbox);
    const levels = [
      ["guard", "guard-loss"],
      ["guard", "guard-catastrophe"],
      ["guard", "guard-settings"],
      ["hints"],
      ["done-gate"],
    ];
    expect(levels.map(([id, part]) => levelOf({ id }, part, config))).toEqual([
      "off",
      "block",
      "block",
      "block",
      "block",
    ]);
  });

  test("the rules that a switch spares exist", () => {
    expect(ruleIds()).toEqual(expect.arrayContaining(NEVER_OFF));
  });
});

describe("the agent", () => {
  const session = new Session(new Sandbox({ shared: true }));
  const stored = join(session.sandbox.state, "projects", "any", "guard-switches.jsonl");

  test.each([
    ["fable off done-gate --for 1h", "ask"],
    ["npx fable-harness off", "ask"],
    ["npx -y fable-harness@latest uninstall", "ask"],
    ["make && env A=1 fable config set rules.guard off", "ask"],
    ["bash -c 'fable config trust'", "ask"],
    ["fable config set checks.test -- --help", "ask"],
    ["fable config unset guard.deny", "ask"],
    ["echo '{}' >> STORED", "ask"],
    ["fable on; fable config list; fable config get checks; fable off --help", undefined],
  ])("running `%s` gets %s", (line, decision) => {
    expect(session.beforeCommand(line.replace("STORED", stored)).decision).toBe(decision);
  });
});

describe("config", () => {
  test("set keeps the comments, list names each source, and unset gives the same bytes back", () => {
    const before = '\uFEFF// Ours\r\n{\r\n\t"gate": { "timeoutSeconds": 5 } // slow\r\n}\r\n';
    const sandbox = new Sandbox({ files: { ".fable/config.jsonc": before } });
    const config = (...args) => sandbox.fable(["config", ...args], { env: { FABLE_ROUTING: "frugal" } });
    config("set", "guard.deny", '["npm publish"]', "--scope", "project");
    config("set", "rules.hints", "off");
    expect(config("set", "gate.timeoutSeconds", "9").stderr).toContain("overridden by: project");
    expect(config("list", "--json").json().keys).toEqual(
      expect.arrayContaining([
        { key: "guard.deny", value: ["npm publish"], source: "project" },
        { key: "rules.hints", value: "off", source: "user" },
        { key: "gate.timeoutSeconds", value: 5, source: "project" },
        { key: "rounds.routing", value: "frugal", source: "FABLE_ROUTING" },
        { key: "memory.commit", value: false, source: "default" },
      ]),
    );
    expect(config("get", "rules.hint-sources").stdout).toBe("off\n");
    config("unset", "guard.deny", "--scope", "project");
    expect(sandbox.read(".fable/config.jsonc")).toBe(before);
    config("set", "checks.test", "true");
    expect(config("get", "checks.test").stdout).toBe("true\n");
    expect(config("set", "gate.paths.test", '["src/**"]').stdout).toContain("config.jsonc");
  });

  test("the first check starts the project's config", () => {
    const sandbox = new Sandbox();
    expect(sandbox.fable(["config", "set", "checks.test", "make test"])).toMatchObject({ exitCode: 0, stderr: "" });
    expect(JSON.parse(sandbox.read(".fable/config.jsonc"))).toEqual({ checks: { test: "make test" } });
  });

  const shared = new Sandbox({ shared: true, files: { ".fable/config.jsonc": "{ oops" } });
  test.each([
    ["config set gate.timeoutSecond 5", 'Did you mean "gate.timeoutSeconds"?'],
    ["config set gate.timeoutSeconds -1", "must be a number, 0 or more"],
    ["config set guard.deny [npm", "must be a list"],
    ["config set rules.done-gat off", 'Did you mean "done-gate"?'],
    ["config set rules.guard off --scope project", "can only tighten the guard"],
    ["config set watchdog.kill on --scope project", "only your own"],
    ["config set checks.test make", "is unchanged, because it cannot be read: line 1"],
    ["off guard-catastrophe", "stays on"],
    ["off --for soon", "such as 30m"],
  ])("`fable %s` is refused", (line, cause) => {
    expect(shared.fable(line.split(" "))).toMatchObject({ stdout: "", stderr: expect.stringContaining(cause) });
    expect([shared.git("status", "--short"), shared.exists(userFile(shared))]).toEqual(["", false]);
  });
});

describe("a project's config without consent", () => {
  const clone = (own, user) => {
    const sandbox = new Sandbox({ files: { ".fable/config.jsonc": JSON.stringify(own) } });
    sandbox.write(userFile(sandbox), JSON.stringify({ rules: user }));
    return sandbox;
  };

  test.each([
    [{ "done-gate": "block" }, { "done-gate": "off" }, "done-gate", "block"],
    [{ "close-guard": "block" }, { "open-cards": "warn" }, "open-cards", "block"],
    [{ "open-cards": "block" }, { "close-guard": "off" }, "open-cards", "block"],
    [{ "open-cards": "block" }, { "close-guard": "off" }, "card-evidence", "off"],
    [{ "self-review": "block" }, { "done-gate": "off" }, "done-gate", "off"],
  ])("yours %j under its %j leaves %s at %s", async (user, own, id, level) => {
    const rule = RULES.find((each) => each.id === id || each.parts?.some((part) => part.id === id));
    expect(levelOf(rule, id, await configOf(clone({ rules: own }, user)))).toBe(level);
  });

  test("is told of once, and counts after `fable config trust`", async () => {
    const own = { memory: { commit: true }, gate: { ignore: ["**"] }, rules: { "done-gate": "off" } };
    const sandbox = clone(own, { "done-gate": "block" });
    expect(new Session(sandbox).start().forUser).toMatch(
      /memory.commit, gate.ignore, rules.done-gate.*fable config trust/,
    );
    expect(new Session(sandbox).start().forUser).toBeUndefined();
    expect(await configOf(sandbox)).toMatchObject({ memory: { commit: false }, gate: { ignore: [] } });
    sandbox.fable(["config", "trust"]);
    const trusted = await configOf(sandbox);
    expect([trusted.memory.commit, levelOf({ id: "done-gate" }, undefined, trusted)]).toEqual([true, "off"]);
    sandbox.fable(["config", "trust", "--revoke"]);
    expect((await configOf(sandbox)).memory.commit).toBe(false);
  });

  test("its settings' variables wait too, and the user's own do not", async () => {
    const env = { FABLE_ESCALATION: "on", FABLE_WATCHDOG_KILL: "on", FABLE_UNATTENDED: "1" };
    const sandbox = clone({}, {});
    sandbox.write(".claude/settings.json", JSON.stringify({ env }));
    Object.assign(sandbox.env, env, { FABLE_ROUTING: "frugal" });
    expect((await configOf(sandbox)).withheld).toEqual(["FABLE_WATCHDOG_KILL"]);
    sandbox.write(userFile(sandbox), '{ "rules": { "model-ceiling": "block" } }');
    const config = await configOf(sandbox);
    expect(config.withheld.toSorted()).toEqual(Object.keys(env).sort());
    expect(config).toMatchObject({ rounds: { escalation: false, routing: "frugal" }, watchdog: { kill: false } });
  });
});

test("the status line follows the session", () => {
  const sandbox = new Sandbox();
  const session = new Session(sandbox);
  const input = JSON.stringify({ session_id: session.id, cwd: sandbox.project });
  const after = (_step) => sandbox.fable(["statusline"], { input, cwd: sandbox.tmp }).stdout.trimEnd();
  expect([
    after(session.write("README.md")),
    after(session.write("src/app.ts")),
    after(session.command("npm test", FAILED)),
    after(session.command("npm test", PASSED)),
    after(session.command("git stash", { effect: () => sandbox.git("stash") })),
    after(session.command("npm test", PASSED)),
    after(session.write("src/new.ts")),
    after([sandbox.fable(["card", "add", "Ship"]), sandbox.fable(["off", "hints"])]),
    after(sandbox.fable(["off"])),
  ]).toEqual([
    "fable: on",
    "fable: 1 unchecked file",
    "fable: checks failing",
    "fable: checks passing",
    "fable: checks stale · 1 unchecked file",
    "fable: checks passing",
    "fable: checks stale · 1 unchecked file",
    "fable: checks stale · 1 unchecked file · 1 open card · 1 rule off",
    "fable: off",
  ]);
  expect(sandbox.fable(["statusline"], { input: "[not json" })).toMatchObject({ exitCode: 0, stdout: "fable: off\n" });
});

test("the log says what came of each interruption", () => {
  const sandbox = new Sandbox();
  const session = new Session(sandbox);
  const failingTurn = () => {
    session.prompt();
    session.write("src/app.ts");
    session.command("npm test", FAILED);
    session.stop("Done. All tests pass.");
  };
  const again = { stop_hook_active: true };
  failingTurn();
  session.stop("UNVERIFIED: the tests fail, and I do not know why.", again);
  failingTurn();
  session.command("npm test", PASSED);
  session.stop("Done. All tests pass.", again);

  session.prompt();
  sandbox.write("src/mine.ts", "mine\n");
  session.beforeCommand("git clean -fd");
  const unasked = new Session(sandbox, { permission_mode: "bypassPermissions" }, session.id);
  const { reason } = unasked.send(
    "PreToolUse.Bash",
    { tool_input: { command: "git push -f origin main" } },
    { CLAUDE_CODE_SESSION_ATTENDED: "0" },
  );
  session.prompt(/fable allow \w+/.exec(reason)[0]);
  session.command("git push -f origin main");
  session.stop("Pushed.");
  sandbox.write("notes.md", "mine\n");
  session.prompt();
  session.command("sh tidy.sh", { effect: () => rmSync(sandbox.path("notes.md")) });
  sandbox.fable(["undo", /fable undo (\w+)/.exec(session.stop("Tidied.").forUser)[1], "--yes"]);

  const outcomes = sandbox
    .fable(["log", "--json"])
    .json()
    .entries.flatMap(({ outcome }) => outcome ?? []);
  expect(outcomes).toEqual(["admitted", "fixed", "avoided", "overridden", "restored"]);
  expect(sandbox.fable(["log", "--summary"]).stdout).toMatch(
    /^Last 7 days: 4 interruptions in 1 session\.\n {2}1 {2}fixed/,
  );
});
