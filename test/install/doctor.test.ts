import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { recordError, recordFallback } from "../../src/project/state/incidents.ts";
import { textDigest } from "../../src/system/text-digest.ts";
import { CLAUDE } from "../support/client.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";
import { editJson, SETTINGS, succeed, treeOf } from "./tree.ts";

const CRITIC = "../.claude/agents/fable-critic.md";

function installed(scope = "user") {
  const sandbox = new Sandbox();
  sandbox.env.PATH = [sandbox.env.PATH, dirname(CLAUDE)].join(delimiter);
  succeed(sandbox, `install --scope ${scope}`);
  return sandbox;
}

function examine(sandbox) {
  const run = sandbox.fable(["doctor", "--json"]);
  return {
    exitCode: run.exitCode,
    ...run.json(),
    troubles: run.json().findings.filter(({ status }) => status !== "ok"),
  };
}

/** Puts a shell script first on PATH. */
function script(sandbox, name, body) {
  sandbox.write(`../bin/${name}`, `#!/bin/sh\n${body}\n`, 0o755);
  sandbox.env.PATH = [sandbox.path("../bin"), sandbox.env.PATH].join(delimiter);
}

const change = (edit) => (sandbox) => editJson(sandbox, SETTINGS.user, edit);

test.each(Object.keys(SETTINGS))("a fresh install at %s scope is healthy, and the probe leaves no trace", (scope) => {
  const sandbox = installed(scope);
  const before = treeOf(sandbox.root, []);
  expect(succeed(sandbox, "doctor").stdout).toEndWith("is healthy.\n");
  const { healthy, troubles, lastFired } = examine(sandbox);
  expect([healthy, troubles, new Set(Object.values(lastFired))]).toEqual([true, [], new Set([null])]);
  expect(treeOf(sandbox.root, [])).toEqual(before);
});

test("in a subfolder, a project install alone is broken, and the fix repairs it", () => {
  const sandbox = installed("project");
  const below = () => sandbox.fable(["doctor"], { cwd: "src" });
  expect(below()).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/started here.*\n.*`fable install`/) });
  succeed(sandbox, "install");
  expect(below().stdout).toEndWith("is healthy.\n");
});

/** Runs a program with this folder in the place of the machine's own managed settings. */
const withManaged = (folder) => [
  "bwrap",
  "--dev-bind",
  "/",
  "/",
  "--tmpfs",
  "/etc",
  "--bind",
  folder,
  "/etc/claude-code",
];

test.skipIf(!Bun.which("bwrap") || !Bun.spawnSync([...withManaged("/usr"), "true"]).success).each([
  [{ "managed-settings.d/10.json": { disableAllHooks: true } }, "broken"],
  [{ "managed-settings.d/10.json": { allowManagedHooksOnly: true } }, "broken"],
  [{ "managed-settings.json": { strictPluginOnlyCustomization: true } }, "broken"],
  [{ "managed-settings.json": { strictPluginOnlyCustomization: ["hooks"] } }, "broken"],
  [{ "managed-settings.json": { strictPluginOnlyCustomization: ["skills"] } }, "warning"],
  [
    { "managed-settings.json": { disableAllHooks: true }, "managed-settings.d/a.json": { disableAllHooks: false } },
    "ok",
  ],
])("managed settings %j are %s", (files, status) => {
  const sandbox = installed();
  for (const [name, value] of Object.entries(files)) sandbox.write(`../managed/${name}`, JSON.stringify(value));
  const { findings } = sandbox.run([...withManaged(sandbox.path("../managed")), FABLE, "doctor", "--json"]).json();
  expect(findings.findLast(({ check }) => check === "settings").status).toBe(status);
});

test("tells when each event last fired", () => {
  const sandbox = installed();
  new Session(sandbox).start();
  expect(examine(sandbox).lastFired).toMatchObject({
    SessionStart: expect.stringMatching(/^\d{4}-/),
    PreToolUse: null,
  });
  expect(succeed(sandbox, "doctor").stdout).toMatch(/SessionStart \d+s ago\n +not yet: .*PreToolUse/);
});

function expectOnly(status) {
  return async (check, message, spoil) => {
    const sandbox = installed();
    await spoil(sandbox);
    const { exitCode, troubles } = examine(sandbox);
    expect(troubles).toMatchObject([
      { check, status, message: expect.stringContaining(message), fix: expect.stringMatching(/\w/) },
    ]);
    expect(exitCode).toBe(status === "broken" ? 1 : 0);
  };
}

test.each([
  ["hooks", "not installed", (sandbox) => succeed(sandbox, "uninstall")],
  ["hooks", "has none of its hooks", (sandbox) => sandbox.write(SETTINGS.user, "{}")],
  ["hooks", "no fable hook for SessionStart", change(({ hooks }) => delete hooks.SessionStart)],
  [
    "hooks",
    "no fable hook for PreToolUse(Bash",
    change(({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: "Read" })),
  ],
  [
    "settings",
    "line 1, column 1: a comment",
    (sandbox) => sandbox.write(SETTINGS.user, `// x\n${sandbox.read(SETTINGS.user)}`),
  ],
  ["settings", '"model" has a value', change((settings) => Object.assign(settings, { model: 5 }))],
  ["settings", "disableAllHooks", (sandbox) => sandbox.write(SETTINGS.project, '{"disableAllHooks":true}')],
  [
    "program",
    "plugin's hooks run fable, which is not on PATH",
    (sandbox) => {
      succeed(sandbox, "uninstall");
      sandbox.write(
        SETTINGS.user,
        JSON.stringify({ enabledPlugins: { "fable@fable": true }, env: { PATH: sandbox.tmp } }),
      );
    },
  ],
  ["config", "config.jsonc is ignored", (sandbox) => sandbox.write(".fable/config.jsonc", "{ oops")],
  ["state", "cannot be written", (sandbox) => sandbox.write(sandbox.state, "a file in the way")],
])("broken: %s, %s", expectOnly("broken"));

test.each([
  ["settings", "trailing comma", (sandbox) => sandbox.write(SETTINGS.project, '{"model":"opus",}')],
  ["hooks", "differ", change(({ hooks }) => Object.assign(hooks.SessionStart[0].hooks[0], { timeout: 1 }))],
  [
    "hooks",
    "no fable hook for ConfigChange",
    (sandbox) => {
      change(({ hooks }) => delete hooks.ConfigChange)(sandbox);
      editJson(sandbox, "../.claude/fable-install.json", (manifest) => Object.assign(manifest, { version: "0.1.0" }));
    },
  ],
  ["prompts", "Missing", (sandbox) => rmSync(sandbox.path(CRITIC))],
  ["prompts", "Edited", (sandbox) => sandbox.write(CRITIC, "mine")],
  [
    "prompts",
    "Outdated",
    (sandbox) => {
      sandbox.write(CRITIC, "old");
      editJson(sandbox, "../.claude/fable-install.json", ({ files }) =>
        files["agents/fable-critic.md"].push(textDigest("old")),
      );
    },
  ],
  ["prompts", "doctrine loads twice", (sandbox) => succeed(sandbox, "install --scope project --style")],
  ["config", "fable is off in this project", (sandbox) => succeed(sandbox, "off")],
  [
    "state",
    "sandbox keeps this command",
    (sandbox) => {
      sandbox.write(sandbox.state, "not writable");
      sandbox.env.SANDBOX_RUNTIME = "1";
      mkdirSync(sandbox.path(".claude"));
      symlinkSync("/dev/null", sandbox.path(SETTINGS.local));
    },
  ],
  [
    "prompts",
    "doctrine does not load",
    (sandbox) => {
      succeed(sandbox, "install --style");
      sandbox.write(SETTINGS.local, '{"outputStyle":"Learning"}');
    },
  ],
  [
    "kits",
    "hardmode",
    change((settings) => Object.assign(settings, { enabledPlugins: { "hardmode@hardmode": true } })),
  ],
  [
    "config",
    'Did you mean "plugin-doctrine"',
    (sandbox) => sandbox.write("../.claude/fable.jsonc", '{"rules":{"plugin-doctrin":"off"}}'),
  ],
  ["config", "no such key", (sandbox) => sandbox.write(".fable/config.jsonc", '{"chekcs":{}}')],
  ["errors", "some-rule failed", (sandbox) => sandbox.within(() => recordError("some-rule", new Error("boom")))],
  ["errors", "too slow", (sandbox) => sandbox.within(() => recordFallback("snapshot", "too slow", sandbox.project))],
  ["payloads", "lacked prompt", (sandbox) => new Session(sandbox).send("UserPromptSubmit", { prompt: undefined })],
])("warning: %s, %s", expectOnly("warning"));

describe.skipIf(process.platform === "win32")("with stand-in programs", () => {
  const onlyProjectWith = (body) => (sandbox) => {
    succeed(sandbox, "uninstall");
    succeed(sandbox, "install --scope project");
    script(sandbox, "fable", body);
  };
  test.each([
    ["client", "2.1.331 does not know", (sandbox) => script(sandbox, "claude", "echo '2.1.331 (Claude Code)'")],
    ["program", "it is not fable", onlyProjectWith("exit 0")],
    ["program", "it exited 3 oops", onlyProjectWith("echo oops >&2; exit 3")],
    ["program", "which is no reply", onlyProjectWith("echo Welcome")],
  ])("broken: %s, %s", expectOnly("broken"));

  test("runs no other tool's hook, and no program that the project calls fable", () => {
    const sandbox = installed();
    const marker = join(sandbox.root, "ran");
    for (const name of ["tools/fable", "tools/other"]) sandbox.write(name, `#!/bin/sh\ntouch '${marker}'\n`, 0o755);
    const hooks = ["tools/fable", "tools/other"].map((name) => ({
      type: "command",
      command: sandbox.path(name),
      args: ["hook"],
    }));
    hooks.push({ type: "command", command: "fable", args: ["hook"] });
    sandbox.write(
      SETTINGS.project,
      JSON.stringify({ hooks: { Stop: [{ hooks }] }, env: { PATH: sandbox.path("tools") } }),
    );
    editJson(sandbox, SETTINGS.user, (settings) => settings.hooks.SessionStart.push({ hooks: [hooks[1]] }));
    expect(sandbox.fable(["doctor"]).stdout.match(/so it was not tried/g)).toHaveLength(2);
    expect(sandbox.exists(marker)).toBe(false);
  });
});

test("notices that `fable` on PATH is the F# compiler, though the hooks run ours", () =>
  expectOnly("warning")("program", "is another program", (sandbox) =>
    script(sandbox, "fable", '[ "$1" = --version ] && echo 4.24.0 || { echo "Cannot find .fsproj" >&2; exit 1; }'),
  ));
