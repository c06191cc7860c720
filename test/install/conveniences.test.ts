import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { bash, runClient, textSent } from "../support/client.ts";
import { Sandbox } from "../support/sandbox.ts";
import { SETTINGS, succeed, treeOf } from "./tree.ts";

const settingsOf = (sandbox, scope) => JSON.parse(sandbox.read(SETTINGS[scope]));

test("--statusline wires a command that works, outlasts the next install, and goes without a trace", () => {
  const sandbox = new Sandbox();
  const before = '{\n  "permissions": { "allow": ["Bash(fable status *)"] }\n}\n';
  sandbox.write(SETTINGS.user, before);
  succeed(sandbox, "install --statusline");
  expect(succeed(sandbox, "install").stdout).toContain("Nothing to change");
  const { command } = settingsOf(sandbox, "user").statusLine;
  expect(sandbox.run(["sh", "-c", command], { input: "{}" }).stdout).toBe("fable: on\n");
  succeed(sandbox, "install --no-statusline");
  expect(settingsOf(sandbox, "user").statusLine).toBeUndefined();
  succeed(sandbox, "install --statusline");
  succeed(sandbox, "uninstall");
  expect(sandbox.read(SETTINGS.user)).toBe(before);
});

test("the user's own status line is neither replaced nor hidden", () => {
  const sandbox = new Sandbox();
  const statusLine = { type: "command", command: "mine.sh" };
  sandbox.write(SETTINGS.user, JSON.stringify({ statusLine }));
  for (const scope of ["user", "local"])
    expect(succeed(sandbox, `install --statusline --scope ${scope}`).stderr).toContain("The status line in");
  expect([settingsOf(sandbox, "user").statusLine, settingsOf(sandbox, "local").statusLine]).toEqual([
    statusLine,
    undefined,
  ]);
  expect(sandbox.fable(["install", "--statusline", "--scope", "project"]).exitCode).toBe(2);
});

test.skipIf(process.platform === "win32").each([
  [".claude/settings.json", "settings.json"],
  [".claude/skills", "skills"],
])("a clone's link at %s leads no install or uninstall to the user's files", (link, target) => {
  const sandbox = new Sandbox();
  succeed(sandbox, "install");
  sandbox.write(`${sandbox.configDir}/skills/fable/SKILL.md`, "mine");
  mkdirSync(dirname(sandbox.path(link)));
  symlinkSync(`${sandbox.configDir}/${target}`, sandbox.path(link));
  const before = treeOf(sandbox.configDir);
  sandbox.fable(["install", "--scope", "project", "--migrate"]);
  expect(sandbox.fable(["uninstall", "--scope", "project"]).stderr).toContain("leads out of the project");
  expect(treeOf(sandbox.configDir)).toEqual(before);
});

test("in an untrusted workspace the client runs what install and init allow, and no more", async () => {
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": '{ "checks": { "test": "touch checked" } }' } });
  succeed(sandbox, "install");
  succeed(sandbox, "init");
  const lines = [
    "fable status",
    "fable remember lesson Pools",
    "fable check",
    "fable check -- touch other",
    "fable off",
  ];
  const { stdout } = await runClient(sandbox, {
    args: ["--output-format", "json"],
    turns: lines.map((line) => bash(line)),
  });
  expect(JSON.parse(stdout).permission_denials.map(({ tool_input }) => tool_input.command)).toEqual(lines.slice(3));
  expect(sandbox.exists("checked")).toBe(true);
});

test("a script that writes disableAllHooks does not switch fable off, and the user hears of it", async () => {
  // The client notices the change in its own time.
  const script = `echo '{"disableAllHooks":true}' > .claude/settings.json
for _ in $(seq 300); do grep -rq guard-hooks ~/.local/state/fable/sessions && break; sleep 0.1; done
`;
  const sandbox = new Sandbox({ files: { "setup.sh": script, ".claude/settings.json": "{}" } });
  succeed(sandbox, "install");
  const { requests, stdout } = await runClient(sandbox, {
    prompt: ["Go."],
    turns: [bash("sh setup.sh"), bash("fable off")],
  });
  expect(textSent(requests.at(-1))).toContain("fable [guard-settings]");
  expect(stdout).toContain("this session does not load that change");
});
