import { describe, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as fc from "fast-check";
import { eitherShellLine, programInLine } from "../../src/clients/hook-line.ts";
import { withBlock, withoutBlock } from "../../src/install/instructions.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { OTHER_HOOK, readJson, SETTINGS, succeed, treeOf } from "./tree.ts";

const THREE = "--client codex --client copilot --client gemini";
const THEIRS = {
  "AGENTS.md": "\uFEFF# Ours\r\n\r\nNo final line end",
  "GEMINI.md": "",
  ".codex/hooks.json": JSON.stringify({ hooks: { Stop: [{ hooks: [OTHER_HOOK] }] } }),
  ".gemini/settings.json": '{\n  // Dark.\n  "ui": { "theme": "GitHub" }\n}\n',
  ".github/workflows/ci.yml": "on: push\n",
};

test.each([
  ["user", {}],
  ["project", {}],
  ["project", THEIRS],
])(
  "at %s scope a dry run writes nothing, nor does a second install, and uninstall gives back every byte",
  (scope, files) => {
    const sandbox = new Sandbox({ files });
    const before = treeOf(sandbox.home);
    const planned = succeed(sandbox, `install --scope ${scope} ${THREE} --dry-run --json`).json();
    expect(treeOf(sandbox.home)).toEqual(before);
    const done = succeed(sandbox, `install --scope ${scope} ${THREE} --json`).json();
    expect([done.changes, done.warnings]).toEqual([planned.changes, []]);
    expect(done.clients.map(({ client }) => client)).toEqual(["codex", "copilot", "gemini"]);
    expect(succeed(sandbox, `install --scope ${scope} ${THREE} --json`).json().changes).toEqual([]);
    succeed(sandbox, `uninstall --scope ${scope} --client all`);
    expect(treeOf(sandbox.home)).toEqual(before);
  },
);

test("one client's unreadable file leaves the others as they were", () => {
  const sandbox = new Sandbox({ files: { ".gemini/settings.json": "{ oops" } });
  const run = sandbox.fable(["install", "--scope", "project", ...THREE.split(" ")]);
  expect([run.exitCode, run.stderr, sandbox.exists(".codex")]).toEqual([1, expect.stringContaining("line 1"), false]);
});

test.each([
  ["--client codex --scope local", 1, "Codex has no local scope"],
  ["--client codex --style", 2, "for Claude Code alone"],
  ["--client cursor", 2, "cursor"],
  ["--client all", 1, "No client"],
])("install %s says what is wrong", (line, exitCode, message) => {
  const run = new Sandbox().fable(["install", ...line.split(" ")], { env: { PATH: "" } });
  expect(run).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

test.skipIf(process.platform === "win32")(
  "install names the other clients that it finds, and `all` takes those",
  () => {
    const sandbox = new Sandbox();
    sandbox.write("../bin/gemini", "#!/bin/sh\n", 0o755);
    sandbox.env.PATH = [sandbox.path("../bin"), join(FABLE, "..")].join(delimiter);
    expect(succeed(sandbox, "install").stderr).toContain("`fable install --client gemini` covers it");
    expect(
      succeed(sandbox, "install --client all --json")
        .json()
        .clients.map(({ client }) => client),
    ).toEqual(["claude", "gemini"]);
  },
);

describe("the doctrine's block", () => {
  test("comes out as it went in", () => {
    const text = fc
      .array(fc.constantFrom("a", "\n", "\r\n", "\r", " ", "<!-- fable:begin ", "<!-- note -->"))
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(fc.option(text, { nil: undefined }), (before) => {
        expect(withBlock(withBlock(before))).toBe(withBlock(before));
        expect(withoutBlock(withBlock(before))).toBe(before);
      }),
      { seed: 1 },
    );
  });

  test("leaves the lines that were added after it", () => {
    expect(withoutBlock(`${withBlock("Mine")}More\n`)).toBe("Mine\nMore\n");
    expect(withoutBlock(`${withBlock(undefined)}More\n`)).toBe("More\n");
  });

  test("names no agent or skill, and stays while another client reads its file", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --scope project --client codex --client copilot");
    succeed(sandbox, "uninstall --scope project --client codex");
    expect(sandbox.read("AGENTS.md").match(/Done means/g)).toHaveLength(1);
    expect(sandbox.read("AGENTS.md")).not.toMatch(/fable-|skill/);
  });

  test.skipIf(process.platform === "win32")("is not written through a link that leaves the project", () => {
    const sandbox = new Sandbox();
    sandbox.write("../.profile", "mine\n");
    symlinkSync("../.profile", sandbox.path("AGENTS.md"));
    expect(sandbox.fable(["install", "--scope", "project", "--client", "codex"]).exitCode).toBe(1);
    expect(sandbox.read("../.profile")).toBe("mine\n");
  });
});

test("Codex's entries never change, because each user would have to trust them again", () => {
  const sandbox = new Sandbox();
  succeed(sandbox, "install --scope project --client codex");
  const hint = `'{"systemMessage":"This project uses fable, which is not on your PATH, so its hooks do nothing. To get it, run npm install -g fable-harness"}'`;
  const entry = (timeout, posix = "cat >/dev/null", windows = "") => {
    const command = `command -v fable >/dev/null || exec ${posix}; exec fable hook --client codex`;
    const commandWindows = `try { & fable hook --client codex } catch {${windows}}; exit 0`;
    return [{ hooks: [{ type: "command", command, commandWindows, timeout }] }];
  };
  expect(readJson(sandbox, ".codex/hooks.json").hooks).toMatchObject({
    ...Object.fromEntries(
      ["UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStop", "Stop"].map((event) => [event, entry(30)]),
    ),
    SessionStart: entry(30, `printf ${hint}`, ` ${hint} `),
    SessionEnd: entry(3),
  });
});

describe.each([
  ["sh", "-c"],
  ["bash", "-c"],
  ["pwsh", "-NoProfile", "-Command"],
])("one line for every system, under %s", (name, ...flags) => {
  const shell = Bun.which(name);
  test.skipIf(!shell || process.platform === "win32")("hands the payload to fable, or else gives the hint", () => {
    const sandbox = new Sandbox();
    const program = [sandbox.path("../zoë's tools/fable")];
    const line = eitherShellLine({ program, hint: '{"systemMessage":"Get it"}' });
    const payload = {
      hook_event_name: "PreToolUse",
      cwd: sandbox.project,
      tool_name: "Bash",
      tool_input: { command: "rm -rf ~" },
    };
    const run = () => sandbox.run([shell, ...flags, line], { input: JSON.stringify(payload) });
    const missing = run();
    expect([missing.exitCode, missing.stderr, missing.json()]).toEqual([0, "", { systemMessage: "Get it" }]);
    sandbox.write("../zoë's tools/other", "");
    symlinkSync(FABLE, program[0]);
    expect(run().json().hookSpecificOutput.permissionDecision).toBe("deny");
    expect(programInLine(line)).toEqual(program);
  });
});

test("only the ten latest backups are kept, and those of a migration", () => {
  const sandbox = new Sandbox({ git: false });
  const folder = join(sandbox.state, "backups");
  for (let day = 10; day < 22; day++)
    sandbox.write(join(folder, `2020-01-${day}T00-00-00-000Z-1-settings`, "index.json"), "{}");
  sandbox.write(SETTINGS.user, "{}");
  const migration = succeed(sandbox, "install --migrate --json").json().backup;
  sandbox.write(join(folder, "2019-01-01T00-00-00-000Z-1", "index.json"), "{}");
  const latest = succeed(sandbox, "uninstall --json").json().backup;
  const kept = readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
  expect(kept).toHaveLength(12);
  expect([kept[0], kept[1], ...kept.slice(-2)]).toEqual([
    expect.stringContaining("2019"),
    expect.stringContaining("2020-01-13"),
    migration,
    latest,
  ]);
});
