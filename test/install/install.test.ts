import { describe, expect, test } from "bun:test";
import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { workflowScripts } from "../../src/clients/claude/setup.ts";
import { hookEntries, programOf } from "../../src/clients/settings-hooks.ts";
import { hookRegistrations } from "../../src/hooks/registrations.ts";
import { readAsset } from "../../src/system/self.ts";
import { textDigest } from "../../src/system/text-digest.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { editJson, hooksIn, OTHER_HOOK, readJson, SETTINGS, succeed, treeOf } from "./tree.ts";

const onWindows = process.platform === "win32";
const MANIFEST = ".claude/fable-install.json";
const CRITIC = ".claude/agents/fable-critic.md";
const THEIRS = `${JSON.stringify({ model: "opus", hooks: { SessionStart: [{ hooks: [OTHER_HOOK] }] } }, undefined, 4)}\n`;

describe.each(Object.keys(SETTINGS))("%s scope", (scope) => {
  test("wires the registry's events, and writes the prompts", () => {
    const sandbox = new Sandbox();
    expect(succeed(sandbox, `install --scope ${scope}`).stderr).not.toContain("warning");
    const { hooks, permissions } = readJson(sandbox, SETTINGS[scope]);
    const entries = hookEntries({ hooks });
    expect(entries.map(({ event, matcher, fields }) => ({ event, matcher, timeoutSeconds: fields.timeout }))).toEqual(
      hookRegistrations(),
    );
    // The team's entries go through a shell, which tests for the program. One person's need none.
    const own = scope === "project" ? ["fable", undefined] : [FABLE, ["hook"]];
    for (const entry of entries) expect([...programOf(entry), entry.fields.args]).toEqual(own);
    expect(permissions?.allow.includes("Bash(fable status *)")).toBe(scope === "project" ? undefined : true);
    const installed = (name) => sandbox.read(join(dirname(SETTINGS[scope]), name));
    expect(sandbox.exists(join(dirname(SETTINGS[scope]), "rules/fable.md"))).toBe(scope === "user");
    expect(installed("skills/fable/SKILL.md")).toContain(readAsset("skills/fable/SKILL.md").split("---\n")[2].trim());
    expect(installed("workflows/fable-class.js")).toBe(workflowScripts().get("fable-class.js"));
  });

  test("a dry run and a second install change nothing, and uninstall leaves no trace", () => {
    const sandbox = new Sandbox({ files: { ".fable/LEDGER.md": "- [ ] one\n" } });
    const before = treeOf(sandbox.root, []);
    expect(succeed(sandbox, `install --scope ${scope} --dry-run`).stdout).toContain(
      "would create agents/fable-critic.md",
    );
    expect(treeOf(sandbox.root, [])).toEqual(before);
    succeed(sandbox, `install --scope ${scope}`);
    const installed = treeOf(sandbox.root, []);
    expect(succeed(sandbox, `install --scope ${scope} --json`).json().changes).toEqual([]);
    expect(succeed(sandbox, `uninstall --scope ${scope} --dry-run`).stdout).toContain(
      "would remove agents/fable-critic.md",
    );
    expect(treeOf(sandbox.root, [])).toEqual(installed);
    succeed(sandbox, `uninstall --scope ${scope}`);
    expect(treeOf(sandbox.root, [])).toEqual(before);
    expect(succeed(sandbox, `uninstall --scope ${scope}`).stdout).toContain("not installed");
  });
});

describe("where it goes", () => {
  test("CLAUDE_CONFIG_DIR is honoured, and the folders made for it go again", () => {
    const sandbox = new Sandbox();
    const env = { CLAUDE_CONFIG_DIR: join(sandbox.home, "zoë's", "claude config") };
    const before = treeOf(sandbox.home);
    succeed(sandbox, "install", { env });
    expect([sandbox.exists(join(env.CLAUDE_CONFIG_DIR, "settings.json")), sandbox.exists(SETTINGS.user)]).toEqual([
      true,
      false,
    ]);
    succeed(sandbox, "install --uninstall", { env });
    expect(treeOf(sandbox.home)).toEqual(before);
  });

  test("a project is the repository around the current folder, or exactly the target", () => {
    const sandbox = new Sandbox();
    expect(succeed(sandbox, "install --scope project", { cwd: "src" }).stderr).toContain("only when started in");
    expect([sandbox.exists(".claude"), sandbox.exists("src/.claude")]).toEqual([true, false]);
    succeed(sandbox, "install --scope project --target src");
    expect(sandbox.exists("src/.claude/settings.json")).toBe(true);
  });

  test("a target means project scope, unless a scope is given, and later commands find it from inside", () => {
    const sandbox = new Sandbox();
    expect(succeed(sandbox, "install --target src --json").json().scope).toBe("project");
    expect(succeed(sandbox, "install --scope user --target src --json").json().folder).toBe(sandbox.configDir);
    expect(succeed(sandbox, "uninstall --scope user --target src").stderr).toContain("--scope project --target ");
    expect(sandbox.fable(["install", "--target", "src/.claude"]).exitCode).toBe(2);
    succeed(sandbox, "doctor", { cwd: "src" });
    succeed(sandbox, "uninstall --scope project", { cwd: "src" });
    expect(sandbox.git("status", "--porcelain")).toBe("");
  });

  test.each([
    ["install --scope project --target nowhere", {}, 1, "not an existing folder"],
    ["install --style --no-style", {}, 2, "cannot be used with"],
    ["install --scope project --target ..", {}, 1, "holds your user settings"],
    ["install", { HOME: undefined, USERPROFILE: undefined, CLAUDE_CONFIG_DIR: undefined }, 1, "Set HOME"],
  ])("`%s` is refused", (line, env, exitCode, message) => {
    const sandbox = new Sandbox();
    const before = treeOf(sandbox.root, []);
    expect(sandbox.fable(line.split(" "), { env })).toMatchObject({
      exitCode,
      stderr: expect.stringContaining(message),
    });
    expect(treeOf(sandbox.root, [])).toEqual(before);
  });

  test("with no fable and no git on PATH, project scope warns and local scope works", () => {
    const sandbox = new Sandbox();
    const env = { PATH: sandbox.tmp };
    expect(succeed(sandbox, "install --scope project", { env }).stderr).toContain("`fable` is not on PATH");
    succeed(sandbox, "install --scope local", { env });
    expect(hooksIn(sandbox, SETTINGS.local)[0].command).toBe(FABLE);
  });

  test("the older kit's flags are accepted, and write nothing into the project", () => {
    const sandbox = new Sandbox();
    expect(succeed(sandbox, "install --with-watchdog --with-pdca").stderr).toContain("fable init --pdca");
    expect(sandbox.git("status", "--porcelain")).toBe("");
  });
});

describe("the user's settings", () => {
  test.skipIf(onWindows)("stay a symlink with their mode, and are backed up privately", () => {
    const sandbox = new Sandbox();
    sandbox.write("../dotfiles/claude.json", THEIRS, 0o640);
    mkdirSync(sandbox.configDir);
    symlinkSync("../dotfiles/claude.json", sandbox.path(SETTINGS.user));
    const before = treeOf(sandbox.home);
    const { backup } = succeed(sandbox, "install --json").json();
    expect(lstatSync(sandbox.path(SETTINGS.user)).isSymbolicLink()).toBe(true);
    expect(statSync(sandbox.path(SETTINGS.user)).mode & 0o777).toBe(0o640);
    expect(hooksIn(sandbox, "../dotfiles/claude.json")[0]).toEqual(OTHER_HOOK);
    expect(backup).toStartWith(sandbox.state);
    expect(sandbox.read(join(backup, "1-settings.json"))).toBe(THEIRS);
    expect(statSync(sandbox.state).mode & 0o777).toBe(0o700);
    succeed(sandbox, "uninstall");
    expect(treeOf(sandbox.home)).toEqual(before);
  });

  test.skipIf(onWindows)("lose a link's target only if the install made it there", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install");
    renameSync(sandbox.path(SETTINGS.user), sandbox.path("../linked.json"));
    symlinkSync("../linked.json", sandbox.path(SETTINGS.user));
    succeed(sandbox, "uninstall");
    expect(readJson(sandbox, SETTINGS.user)).toEqual({});
    rmSync(sandbox.path("../linked.json"));
    const dangling = treeOf(sandbox.home);
    for (const command of ["install", "uninstall"]) succeed(sandbox, command);
    expect(treeOf(sandbox.home)).toEqual(dangling);
  });

  test("keep what was changed since the install", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --style");
    const lookalikes = [OTHER_HOOK, { type: "command", command: "/opt/not-fable", args: ["hook"] }];
    editJson(sandbox, SETTINGS.user, (settings) => {
      Object.assign(settings, { model: "opus", outputStyle: "Learning" });
      settings.hooks.SessionStart[0].hooks.push(...lookalikes);
    });
    succeed(sandbox, "uninstall");
    const hooks = { SessionStart: [{ hooks: lookalikes }] };
    expect(readJson(sandbox, SETTINGS.user)).toEqual({ hooks, outputStyle: "Learning", model: "opus" });
    expect(readdirSync(sandbox.configDir)).toEqual(["settings.json"]);
  });

  test.each([
    ['{\n  "model": "opus"\n  "env": {}\n}', "line 3, column 3"],
    ["\n[]", "line 2, column 1"],
    ['{"hooks": []}', "line 1, column 11"],
    ['{"hooks": {"SessionStart": {}}}', "line 1, column 28"],
  ])("that are %j stop the install at %s", (text, position) => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: text } });
    const before = treeOf(sandbox.root, []);
    const run = sandbox.fable(["install", "--scope", "project"]);
    expect(run).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`${sandbox.path(SETTINGS.project)}, ${position}`),
    });
    expect(treeOf(sandbox.root, [])).toEqual(before);
  });

  test("keep comments and trailing commas, with a warning", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: '{\n  "model": "opus", // for now\n}\n' } });
    const { stderr } = succeed(sandbox, "install --scope project");
    expect(stderr).toMatch(/line 2, column 20: a comment.*Claude Code ignores the whole file/);
    expect(stderr).toContain("a trailing comma");
    expect(sandbox.read(SETTINGS.project)).toMatch(
      /^\{\n {2}"model": "opus", \/\/ for now\n {2}"hooks"[\s\S]*,\n\}\n$/,
    );
  });
});

describe("prompt files", () => {
  test("that were edited or are not ours are never overwritten or deleted", () => {
    const sandbox = new Sandbox({ files: { ".claude/skills/fable/SKILL.md": "mine\n" } });
    expect(succeed(sandbox, "install --scope project --migrate").stderr).toContain(
      "SKILL.md is kept, because it is not fable's",
    );
    sandbox.write(CRITIC, "edited\n");
    sandbox.write(".claude/skills/fable-build/notes.md", "notes\n");
    for (const command of ["install --migrate", "uninstall"]) {
      expect(succeed(sandbox, `${command} --scope project`).stderr).toContain(
        "fable-critic.md is kept, because it was edited",
      );
    }
    expect(sandbox.git("status", "--porcelain", "-uall")).toBe(`?? ${CRITIC}\n?? .claude/skills/fable-build/notes.md`);
    expect(sandbox.read(CRITIC)).toBe("edited\n");
  });

  test.skipIf(onWindows).each([MANIFEST, CRITIC])("a link at %s is never written through", (path) => {
    const sandbox = new Sandbox();
    mkdirSync(sandbox.path(".claude/agents"), { recursive: true });
    symlinkSync(sandbox.path("src/app.ts"), sandbox.path(path));
    expect(sandbox.fable(["install", "--scope", "project", "--migrate"]).stderr).toContain(sandbox.path(path));
    sandbox.fable(["uninstall", "--scope", "project"]);
    expect(sandbox.git("status", "--porcelain", "-uall")).toBe(`?? ${path}`);
  });

  test("go back to the rule file once the user has picked another style", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --style");
    editJson(sandbox, SETTINGS.user, (settings) => Object.assign(settings, { outputStyle: "Learning" }));
    succeed(sandbox, "install");
    expect(readJson(sandbox, SETTINGS.user).outputStyle).toBe("Learning");
    expect([sandbox.exists("../.claude/rules/fable.md"), sandbox.exists("../.claude/output-styles")]).toEqual([
      true,
      false,
    ]);
  });

  test("hold the doctrine as a rule or as the style, never both", () => {
    const text = '{ "outputStyle": "Explanatory" }';
    const sandbox = new Sandbox({ git: false, files: { [SETTINGS.user]: text } });
    const doctrine = () => [
      sandbox.exists("../.claude/rules"),
      sandbox.exists("../.claude/output-styles"),
      readJson(sandbox, SETTINGS.user).outputStyle,
    ];
    for (const style of [false, true, true, false, true]) {
      succeed(sandbox, `install${style ? " --style" : " --no-style"}`);
      expect(succeed(sandbox, "install --json").json().changes).toEqual([]);
      expect(doctrine()).toEqual(style ? [false, true, "fable"] : [true, false, "Explanatory"]);
    }
    succeed(sandbox, "uninstall");
    expect(sandbox.read(SETTINGS.user)).toBe(text);
    succeed(sandbox, "install");
    sandbox.write("../.claude/rules/fable.md", "edited\n");
    expect(sandbox.fable(["install", "--style"]).exitCode).toBe(1);
  });
});

/** Makes the project's install look like the work of a version with other events and other prompts. */
function ageInstall(sandbox) {
  const files = { "agents/fable-critic.md": "an older critic\n", "skills/fable-retired/SKILL.md": "retired\n" };
  for (const [name, content] of Object.entries(files)) sandbox.write(`.claude/${name}`, content);
  editJson(sandbox, MANIFEST, (manifest) => {
    Object.assign(manifest, { version: "0.0.1", addedLater: true });
    manifest.folders.push("skills/fable-retired");
    for (const [name, content] of Object.entries(files)) manifest.files[name] = [textDigest(content)];
  });
  const hook = JSON.stringify({ hooks: [{ type: "command", command: "fable", args: ["hook"] }] });
  const text = sandbox.read(SETTINGS.project).replace(/"hooks": \{(?=\n)/, `$&\n        "CwdChanged": [${hook}],`);
  sandbox.write(SETTINGS.project, text.replace('"timeout": 30', '"timeout": 5'));
}

describe("another version or another machine", () => {
  test("an upgrade ends where a fresh install would", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS } });
    succeed(sandbox, "install --scope project");
    const fresh = treeOf(sandbox.project, ["fable-install.json"]);
    ageInstall(sandbox);
    expect(succeed(sandbox, "install --scope project").stderr).not.toContain("warning");
    expect(treeOf(sandbox.project, ["fable-install.json"])).toEqual(fresh);
  });

  test.each([
    ["no settings", {}, "false", () => {}],
    [
      "empty containers",
      { [SETTINGS.project]: '{\n\t"hooks": { "SessionStart": [ ], "Stop": [\n\t] }\n}' },
      "true",
      () => {},
    ],
    ["an empty object", { [SETTINGS.project]: "{}\n" }, "true", () => {}],
    ["another version", { [SETTINGS.project]: THEIRS }, "true", ageInstall],
    ["no manifest", { [SETTINGS.project]: THEIRS }, "true", (sandbox) => rmSync(sandbox.path(MANIFEST))],
    ["a damaged manifest", {}, "false", (sandbox) => sandbox.write(MANIFEST, "<<<<<<< HEAD\n")],
  ])("a teammate's clone uninstalls: %s", (_, files, autocrlf, afterInstall) => {
    const author = new Sandbox({ files: { "README.md": "hello\n", ...files } });
    const teammate = new Sandbox({ git: false });
    const clone = (name) => teammate.git("clone", "-q", "-c", `core.autocrlf=${autocrlf}`, author.project, name);
    clone("before");
    succeed(author, "install --scope project --style");
    afterInstall(author);
    author.commit("install");
    clone("after");
    succeed(teammate, "uninstall --scope project", { cwd: "after" });
    expect(treeOf(teammate.path("after"), [".git"])).toEqual(treeOf(teammate.path("before"), [".git"]));
  });

  test("installing in a clone with other line ends changes nothing", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --scope project");
    sandbox.commit("install");
    sandbox.git("clone", "-q", "-c", "core.autocrlf=true", ".", "../clone");
    expect(succeed(sandbox, "install --scope project --json", { cwd: "../clone" }).json()).toMatchObject({
      changes: [],
      warnings: [],
    });
  });

  test("a manifest cannot lead a delete to other files, and a newer format is refused", () => {
    const sandbox = new Sandbox();
    succeed(sandbox, "install --scope project");
    editJson(sandbox, MANIFEST, ({ files }) => {
      for (const name of ["../src/app.ts", "skills/fable/../../../src/app.ts"])
        files[name] = [textDigest(sandbox.read("src/app.ts"))];
    });
    succeed(sandbox, "uninstall --scope project");
    expect(sandbox.git("status", "--porcelain")).toBe("");
    sandbox.write(MANIFEST, '{"v":2}');
    expect(sandbox.fable(["install", "--scope", "project"]).stderr).toContain("written by a newer fable");
  });
});

describe("project and local scope in one folder", () => {
  test.each([
    ["project", "local", "project", "local"],
    ["project", "local", "local", "project"],
    ["local", "project", "project", "local"],
    ["local", "project", "local", "project"],
  ])("install %s and %s, uninstall %s and %s", (first, second, third, fourth) => {
    const sandbox = new Sandbox();
    const before = treeOf(sandbox.project, ["index"]);
    const untracked = () => sandbox.git("status", "--porcelain", "-uall");
    for (const scope of [first, second]) succeed(sandbox, `install --scope ${scope}`);
    expect(untracked()).toContain(CRITIC);
    expect(untracked()).not.toContain("local");
    succeed(sandbox, `uninstall --scope ${third}`);
    expect(sandbox.exists(CRITIC)).toBe(true);
    expect(untracked() === "").toBe(fourth === "local");
    succeed(sandbox, `uninstall --scope ${fourth}`);
    expect(treeOf(sandbox.project, ["index"])).toEqual(before);
  });
});

describe("faults", () => {
  test("a write that fails undoes those before it", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS, ".claude/workflows": "a file in the way" } });
    const before = treeOf(sandbox.home);
    const run = sandbox.fable(["install", "--scope", "project"]);
    expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/workflows[\s\S]*Nothing was changed/) });
    expect(treeOf(sandbox.home)).toEqual(before);
  });

  test.skipIf(onWindows)("a disk that fills up changes nothing", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS } });
    const before = treeOf(sandbox.home);
    const run = sandbox.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 8; exec "$0" install --scope project', FABLE]);
    expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Nothing was changed") });
    expect(treeOf(sandbox.home)).toEqual(before);
  });

  // Root writes anywhere until it gives up that right.
  const obeyingModes = process.getuid?.() === 0 ? ["setpriv", "--bounding-set", "-dac_override"] : ["env"];

  test.skipIf(onWindows || !Bun.which(obeyingModes[0]))("a read-only folder changes nothing", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS } });
    chmodSync(sandbox.path(".claude"), 0o555);
    const run = sandbox.run([...obeyingModes, FABLE, "install", "--scope", "project"]);
    chmodSync(sandbox.path(".claude"), 0o755);
    expect(run).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Nothing was changed") });
  });

  test("without a place for the backup, the settings are not touched", () => {
    const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS } });
    const run = sandbox.fable(["install", "--scope", "project"], {
      env: { FABLE_STATE_DIR: join(sandbox.home, ".gitconfig") },
    });
    expect([run.exitCode, sandbox.git("status", "--porcelain")]).toEqual([1, ""]);
  });

  test.each(["fable-install.json", "skills/fable-build", "agents", "workflows"])(
    "a kill once %s appears leaves the old or the new settings, and uninstall clears up",
    async (name) => {
      const sandbox = new Sandbox({ files: { [SETTINGS.project]: THEIRS } });
      const before = treeOf(sandbox.project);
      const { child, done } = sandbox.start([FABLE, "install", "--scope", "project"]);
      while (!sandbox.exists(`.claude/${name}`) && child.exitCode === null) await Bun.sleep(0);
      child.kill("SIGKILL");
      await done;
      expect([1, 1 + hookRegistrations().length]).toContain(hooksIn(sandbox, SETTINGS.project).length);
      succeed(sandbox, "uninstall --scope project");
      expect(treeOf(sandbox.project)).toEqual(before);
    },
  );

  test("installs at the same moment act as one", async () => {
    const sandbox = new Sandbox();
    const before = treeOf(sandbox.home);
    const runs = await Promise.all(Array.from({ length: 8 }, () => sandbox.start([FABLE, "install"]).done));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual(Array(8).fill(0));
    expect(hooksIn(sandbox, SETTINGS.user)).toHaveLength(hookRegistrations().length);
    succeed(sandbox, "uninstall");
    expect(treeOf(sandbox.home)).toEqual(before);
  });
});
