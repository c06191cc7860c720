import { expect, test } from "bun:test";
import { join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { Sandbox } from "../support/sandbox.ts";
import { SETTINGS, succeed, treeOf } from "./tree.ts";

const EVERY_CLIENT = "--scope project --client claude --client codex --client copilot --client gemini";
const MANIFEST = '{"name":"shop","scripts":{"test":"node --test"}}';
const node = Bun.which("node");
const TOOLS = {
  biome: [node, join(CHECKOUT, "node_modules/@biomejs/biome/bin/biome"), "check"],
  prettier: [node, join(CHECKOUT, "node_modules/prettier/bin/prettier.cjs"), "--check", "."],
};

test.skipIf(!node).each([
  ["biome", "biome.json", {}],
  ["prettier", ".prettierrc", {}],
  ["prettier", ".prettierrc", { tabWidth: 4, singleQuote: true, proseWrap: "always", endOfLine: "crlf" }],
])("%s with %s as %j passes after an install and init", (tool, name, config) => {
  const sandbox = new Sandbox({ files: { "package.json": MANIFEST, [name]: JSON.stringify(config) } });
  sandbox.run([...TOOLS[tool].filter((word) => word !== "--check"), "--write"]);
  sandbox.commit("format");
  for (const line of [`install ${EVERY_CLIENT}`, "install --scope local", "init backend --pdca"])
    succeed(sandbox, line);
  const { exitCode, stderr } = sandbox.run(TOOLS[tool]);
  expect(exitCode, stderr).toBe(0);
  expect(sandbox.git("status", "--porcelain", "-uno")).toBe("");
});

test("prompts excuse their front matter to ESLint's Markdown plugin, only where there is one", () => {
  const sandbox = new Sandbox({ files: { "package.json": '{"devDependencies":{"@eslint/markdown":"^7.0.0"}}' } });
  const excused = (path) => sandbox.read(`.claude/${path}`).includes("<!-- eslint markdown/no-multiple-h1: off");
  for (const line of ["install --scope project", "init api"]) succeed(sandbox, line);
  sandbox.write("package.json", "{}");
  succeed(sandbox, "init web");
  expect(["skills/fable/SKILL.md", "agents/api.md", "agents/web.md"].map(excused)).toEqual([true, true, false]);
  expect(succeed(sandbox, "install --scope project --json").json()).toMatchObject({ changes: [], warnings: [] });
});

test("Biome 1 gets no config, which it would reject", () => {
  const files = { "package.json": '{"devDependencies":{"@biomejs/biome":"^1.9.4"}}', "biome.json": "{}" };
  expect(succeed(new Sandbox({ files }), "install --scope project --dry-run").stdout).not.toContain("biome.json");
});

test("a JavaScript project gets no script for its linter to meet, and is told where the workflows are", () => {
  const sandbox = new Sandbox({ files: { "package.json": MANIFEST } });
  expect(succeed(sandbox, "install --scope project").stderr).toContain("The workflows are left out");
  expect(sandbox.git("status", "--porcelain", "-uall")).not.toMatch(/\.js$/m);
});

test.skipIf(!node)("files that a formatter has rewritten are still ours", () => {
  const sandbox = new Sandbox({ files: { "AGENTS.md": "# Ours\n" } });
  const before = treeOf(sandbox.project, [".git"]);
  succeed(sandbox, `install ${EVERY_CLIENT}`);
  for (const path of new Bun.Glob("**/*.md").scanSync({ cwd: sandbox.project, dot: true }))
    sandbox.write(path, sandbox.read(path).replace(/^.*prettier-ignore.*\n/gm, ""));
  const options = ["--use-tabs", "--single-quote", "--no-semi", "--prose-wrap=always", "--print-width=60"];
  expect(sandbox.run([...TOOLS.prettier.slice(0, 2), ...options, "--write", "."]).exitCode).toBe(0);
  expect(succeed(sandbox, `install ${EVERY_CLIENT} --json`).json()).toMatchObject({ changes: [], warnings: [] });
  succeed(sandbox, `uninstall ${EVERY_CLIENT}`);
  expect(treeOf(sandbox.project, [".git"])).toEqual(before);
});

test("--hooks-only writes the settings and the manifest, and holds until it is taken back", () => {
  const sandbox = new Sandbox();
  const added = () => sandbox.git("status", "--porcelain", "-uall").split("\n");
  succeed(sandbox, `install ${EVERY_CLIENT}`);
  const all = added();
  for (const flag of [" --hooks-only", ""]) {
    succeed(sandbox, `install ${EVERY_CLIENT}${flag}`);
    expect(added()).toHaveLength(8);
    expect(added()).toContain(`?? ${SETTINGS.project}`);
  }
  const { findings } = sandbox.fable(["doctor", "--json"]).json();
  expect(findings.filter(({ check, status }) => check === "prompts" && status !== "ok")).toEqual([]);
  succeed(sandbox, `install ${EVERY_CLIENT} --no-hooks-only`);
  expect(added()).toEqual(all);
  expect(sandbox.fable(["install", "--hooks-only", "--style"]).exitCode).toBe(2);
});
