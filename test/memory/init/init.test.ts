import { expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { detectProject } from "../../../src/checks/detect.ts";
import { bash, CLAUDE, clientEnvironment, runClient } from "../../support/client.ts";
import { FABLE, Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";

const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

test.each([
  [
    { "package.json": manifest({ test: "jest", lint: "eslint .", dev: "vite" }) },
    { test: "npm test", lint: "npm run lint" },
  ],
  [{ "package.json": `\uFEFF${manifest({ test: "vitest" })}`, "bun.lock": "" }, { test: "bun run test" }],
  [{ "package.json": manifest({ test: "x" }, { packageManager: "pnpm@9" }) }, { test: "pnpm test" }],
  [{ "package.json": manifest({ test: 'echo "Error: no test specified"', build: "tsc --watch" }) }, {}],
  [{ "package.json": "{ broken" }, {}],
  [
    { "pyproject.toml": "[tool.pytest]\n[tool.ruff]", "uv.lock": "" },
    { test: "uv run pytest", lint: "uv run ruff check ." },
  ],
  [{ "requirements.txt": "django", "manage.py": "" }, { test: "python manage.py test" }],
  [
    { "Cargo.toml": "", "package.json": manifest({ test: "jest" }) },
    { test: "npm test", "test-rust": "cargo test" },
  ],
  [
    { "go.mod": "", Makefile: "lint := x\r\ntest: build\r\n\tgo test" },
    { test: "make test", lint: "go vet ./..." },
  ],
  [{ "build.gradle.kts": "", gradlew: "" }, { test: "./gradlew test" }],
  [{ "App.sln": "" }, { test: "dotnet test" }],
])("checks of %j", (files, checks) => {
  expect(detectProject(new Sandbox({ git: false, files }).project).checks).toEqual(checks);
});

test("sets up a new project without arming the round gates, and a second run changes nothing", () => {
  const sandbox = new Sandbox({ git: false, files: { "package.json": manifest({ test: "jest" }) } });
  expect(sandbox.fable(["init", "--dry-run"]).stdout).toContain("create  CLAUDE.md");
  expect(readdirSync(sandbox.project)).toEqual(["package.json"]);
  expect(sandbox.fable(["init", "backend", "Data Engineering"])).toMatchObject({ exitCode: 0, stderr: "" });
  sandbox.commit("init");
  expect(sandbox.git("ls-files").split("\n")).toEqual([
    ".claude/agents/backend.md",
    ".claude/agents/data-engineering.md",
    ".fable/.prettierrc",
    ...["DECISIONS.md", "INDEX.md", "INSIGHTS.md", "LESSONS.md", "WORKLOG.md"].map((name) => `.fable/${name}`),
    ...["config.jsonc", "config.schema", "raw/INDEX.md"].map((name) => `.fable/${name}`),
    ".gitignore",
    "CLAUDE.md",
    "package.json",
  ]);
  expect(sandbox.read(".gitignore")).toContain("node_modules/");
  expect(new Session(sandbox).start()).toMatchObject({
    forModel: "fable [memory]: .fable/INDEX.md maps this project: read it before you explore.",
    forUser: undefined,
  });
  expect(sandbox.fable(["recall", "decisions", "reports"]).stdout).toBe("");
  expect(sandbox.fable(["init", "backend", "--json"]).json()).toMatchObject({
    created: [],
    allowed: [],
    checks: { test: "npm test" },
  });
  expect(sandbox.git("status", "--short")).toBe("");
});

test("never overwrites, and only adds to the settings", () => {
  const own = Object.fromEntries(
    ["CLAUDE.md", ".gitignore", ".fable/LESSONS.md", ".claude/agents/api.md"].map((path) => [path, "mine"]),
  );
  const settings = '{\r\n\t"permissions": {\r\n\t\t"allow": ["Read"]\r\n\t}\r\n}';
  const config = '{ "checks": { "test": "sh t.sh", "all": "*" } }';
  const sandbox = new Sandbox({ files: { ...own, ".fable/config.jsonc": config } });
  sandbox.write(".claude/settings.local.json", settings);
  sandbox.fable(["init", "api"], { cwd: ".claude" });
  expect(sandbox.git("diff", "--name-only")).toBe("");
  expect(sandbox.git("status", "--short", ".claude")).toBe("");
  const rules = JSON.parse(sandbox.read(".claude/settings.local.json")).permissions.allow.filter(
    (rule) => !/^Power|fable (?!check\b|status)/.test(rule),
  );
  expect(rules).toEqual([
    "Read",
    "Bash(fable status *)",
    "Bash(fable check)",
    "Bash(fable check test)",
    "Bash(fable check all)",
    "Bash(sh t.sh)",
    "Bash(sh t.sh *)",
  ]);
});

test("the rules go into the settings once, and the rest stays byte for byte", () => {
  const path = ".claude/settings.local.json";
  const sandbox = new Sandbox({ git: false, files: { [path]: '{"permissions":{"allow":"a"}}' } });
  expect(sandbox.fable(["init", "--dry-run"]).stderr).toContain("line 1, column 25");
  sandbox.write(path, '\uFEFF{"permissions":{"allow":["Bash(fable check)"]}}');
  const { allowed } = sandbox.fable(["init", "--json"]).json();
  sandbox.fable(["init"]);
  expect(allowed).not.toContain("Bash(fable check)");
  expect(sandbox.read(path)).toBe(
    `\uFEFF${JSON.stringify({ permissions: { allow: ["Bash(fable check)", ...allowed] } })}`,
  );
});

test("a mature project gets an index that points to its documents", () => {
  const sandbox = new Sandbox({ files: { "README.md": "", "docs/design.md": "", "docs/adr/1.md": "" } });
  expect(sandbox.fable(["init", "--json"]).json().created).toEqual([
    ".gitignore",
    ".fable/INDEX.md",
    ".fable/config.jsonc",
    ".fable/config.schema",
  ]);
  expect(sandbox.read(".fable/INDEX.md")).toContain("- `README.md`\n- `docs/adr/`\n- `docs/design.md`\n");
});

test("--ledger arms the round gates, and --pdca its own as well", () => {
  const sandbox = new Sandbox();
  sandbox.fable(["init", "--ledger"]);
  expect([".fable/LEDGER.md", "docs/SPEC.md", ".fable/.pdca_enabled"].map((path) => sandbox.exists(path))).toEqual([
    true,
    true,
    false,
  ]);
  expect(sandbox.fable(["init", "--pdca", "--json"]).json().created).toEqual([
    ".fable/GOAL_TREE.md",
    ".fable/BASELINE.yaml",
    ".fable/.pdca_enabled",
  ]);
});

test("a bad domain, broken settings, a link out of the project and the home folder each stop it before any write", () => {
  const sandbox = new Sandbox({ git: false, files: { ".claude/settings.local.json": "{\n oops" } });
  expect(sandbox.fable(["init", "../x"]).exitCode).toBe(2);
  expect(sandbox.fable(["init"]).stderr).toContain("settings.local.json, line 2");
  expect(sandbox.fable(["init"], { cwd: ".." }).stderr).toContain("your home folder");
  symlinkSync(sandbox.tmp, sandbox.path(".fable"));
  expect(sandbox.fable(["init"]).stderr).toContain("leads out of the project");
  expect([readdirSync(sandbox.project).sort(), readdirSync(sandbox.tmp)]).toEqual([[".claude", ".fable"], []]);
});

test("without git it says so and does the rest", () => {
  const sandbox = new Sandbox({ git: false });
  expect(sandbox.fable(["init"], { env: { PATH: dirname(FABLE) } }).stderr).toContain("git was not found");
  expect(sandbox.exists(".fable/INDEX.md")).toBe(true);
});

test("the real client still reads AGENTS.md, offers the domain agent and runs the check unasked, but nothing else", async () => {
  const sandbox = new Sandbox({
    files: {
      ".fable/config.jsonc": '{ "checks": { "test": "sh t.sh" } }',
      "t.sh": "touch ran",
      "AGENTS.md": "Use tabs.",
    },
  });
  sandbox.fable(["init", "backend"]);
  // The client obeys a project's permissions only once its user has trusted the folder.
  const trusted = { projects: { [sandbox.project]: { hasTrustDialogAccepted: true } } };
  sandbox.write("../.claude/.claude.json", JSON.stringify(trusted));
  const { requests } = await runClient(sandbox, { args: [], turns: [bash("sh t.sh"), bash("touch other")] });
  expect(JSON.stringify(requests[0])).toContain("Does the backend work");
  expect(JSON.stringify(requests[0])).toContain("Use tabs.");
  expect([sandbox.exists("ran"), sandbox.exists("other")]).toEqual([true, false]);
  const env = clientEnvironment(sandbox, "http://127.0.0.1:1");
  expect(sandbox.run([CLAUDE, "plugin", "validate", "--strict", ".claude"], { env }).exitCode).toBe(0);
});

test("an AGENTS.md with only the doctrine does not stand in for CLAUDE.md", () => {
  const sandbox = new Sandbox();
  sandbox.fable(["install", "--client", "codex", "--scope", "project"]);
  expect(sandbox.fable(["init", "--json"]).json().created).toContain("CLAUDE.md");
});

test("the index lists the journals side by side", () => {
  const sandbox = new Sandbox();
  sandbox.fable(["init"]);
  expect(sandbox.read(".fable/INDEX.md").match(/^- `\.fable\/(DECISIONS|LESSONS|INSIGHTS|WORKLOG)/gm)).toHaveLength(4);
});

test("checks that a kept config lacks are offered", () => {
  const sandbox = new Sandbox({ files: { ".fable/config.jsonc": "{}", Makefile: "test:\n\ttrue\n" } });
  expect(sandbox.fable(["init"]).stderr).toContain('"checks": {"test":"make test"}');
});

test("a file in the place of a folder is named, and nothing is written", () => {
  const sandbox = new Sandbox({ files: { docs: "" } });
  expect(sandbox.fable(["init", "--ledger"]).stderr).toContain("docs is a file");
  expect(sandbox.git("status", "--short")).toBe("");
});

test.each([".fable", "../.fable"])("a %s that a run left above a new project does not widen it", (stray) => {
  const sandbox = new Sandbox({ git: false, files: { [`${stray}/runs/old/task.md`]: "", "app/main.ts": "" } });
  const stderr = expect.stringContaining("run `git init` in it first");
  expect(sandbox.fable(["init"], { cwd: "app" })).toMatchObject({ exitCode: 1, stderr });
  expect([sandbox.exists(".git"), sandbox.exists("../.git")]).toEqual([false, false]);
  sandbox.git("init", "-q", "app");
  expect(sandbox.fable(["init", "--json"], { cwd: "app" }).json().root).toBe(sandbox.path("app"));
});

const member = (name: string) => manifest({ test: "vitest run" }, { name });

test.each([
  [
    {
      "package.json": manifest({}, { workspaces: ["packages/*"] }),
      "packages/core/package.json": member("@app/core"),
      "packages/types/package.json": manifest({}),
    },
    "npm test --workspace packages/core",
  ],
  [
    {
      "package.json": "{}",
      "pnpm-lock.yaml": "",
      "pnpm-workspace.yaml": "\uFEFFpackages:\r\n  - packages/**\r\n  - '!packages/old'\r\n",
      "packages/core/package.json": member("core"),
      "packages/old/package.json": member("old"),
    },
    "pnpm --filter core test",
  ],
  [
    {
      "Cargo.toml": '[workspace]\nmembers = ["packages/*"]',
      "packages/core/Cargo.toml": '[package]\nname = "app-core"',
    },
    "cargo test -p app-core",
  ],
  [{ "go.work": "use (\r\n\t./packages/core\r\n)", "packages/core/go.mod": "" }, "go test ./packages/core/..."],
])("a workspace gets a check and paths for each package with tests: %#", (files, command) => {
  const sandbox = new Sandbox({ files });
  sandbox.fable(["init"]);
  const { checks, paths } = sandbox.fable(["init", "--json"]).json();
  expect([checks.core, paths]).toEqual([command, { core: ["packages/core/**"] }]);
});

test("a workspace that has a config is only offered its paths", () => {
  const files = { "go.work": "use ./api", "api/go.mod": "", ".fable/config.jsonc": "{}" };
  const run = new Sandbox({ files }).fable(["init", "--json"]);
  expect(run.json().paths).toEqual({});
  expect(run.stderr).toContain('"gate":{"paths":{"api":["api/**"]}}');
});
