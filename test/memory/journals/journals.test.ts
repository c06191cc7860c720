import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FABLE, Sandbox } from "../../support/sandbox.ts";
import { Session } from "../../support/session.ts";
import { TOKEN } from "../fake-secrets.ts";

const titles = (sandbox, ...words) =>
  sandbox
    .fable(["recall", ...words, "--json"])
    .json()
    .results.map(({ title }) => title);

test.each([
  [
    "decision T --chose a --over b --because c",
    "DECISIONS",
    "## DATE — T\n\n- **Chose:** a\n- **Over:** b\n- **Because:** c\n",
  ],
  ["decision T", "DECISIONS", "\n\n## DATE — T\n"],
  [
    "lesson T --move d --symptom a --trap b --truth c",
    "LESSONS",
    "T\n\n- **Symptom:** a\n- **Trap:** b\n- **Truth:** c\n- **Move:** d\n",
  ],
  [
    "insight T --evidence a --affects b --status refuted",
    "INSIGHTS",
    "## [DATE] T\n\n- Evidence: a\n- Affects: b\n- Status: REFUTED\n",
  ],
  ["insight T", "INSIGHTS", "## [DATE] T\n\n- Status: UNCERTAIN\n"],
  ["worklog T --tag #api --tag db --ref a --ref b", "WORKLOG", "## [DATE] #api #db — T\n\n- a\n- b\n"],
  ["worklog T", "WORKLOG", "## [DATE] #work — T\n"],
])("remember %s", (args, journal, entry) => {
  const sandbox = new Sandbox({ git: false });
  expect(sandbox.fable(["remember", ...args.split(" ")]).exitCode).toBe(0);
  expect(sandbox.read(`.fable/${journal}.md`).replace(/\d{4}-\d\d-\d\d/, "DATE")).toEndWith(entry);
});

test("an existing journal keeps its bytes, encoding and line ends", () => {
  const before = Buffer.from("\uFEFF# Mine\r\n\r\n## 2020-01-01 — Größe", "utf16le");
  const sandbox = new Sandbox({ git: false, files: { ".fable/LESSONS.md": before } });
  sandbox.fable(["remember", "lesson", "缓存"]);
  const after = readFileSync(sandbox.path(".fable/LESSONS.md"));
  expect(after.subarray(0, before.length)).toEqual(before);
  expect(after.subarray(before.length).toString("utf16le")).toMatch(/^\r\n\r\n## [\d-]+ — 缓存\r\n$/);
});

test("supplied text cannot forge an entry, hide later ones or drive the terminal", () => {
  const sandbox = new Sandbox({ git: false });
  sandbox.fable(["remember", "lesson", "one\n## forged \x1b[31mred", "--note", "x\n## forged\n```\n<!--"]);
  sandbox.fable(["remember", "lesson", "two", "--note", "forged\n```\n-->"]);
  expect(titles(sandbox, "forged").map((title) => title.slice(13))).toEqual(["one ## forged red", "two"]);
});

test("refuses credentials, private patterns, an empty title and an unknown status", () => {
  const sandbox = new Sandbox({ git: false });
  sandbox.write(join(sandbox.configDir, "memory", "privacy.toml"), 'patterns = ["ACME-*"]');
  const runs = [
    ["lesson", "t", "--move", TOKEN],
    ["decision", "ACME-42"],
    ["lesson", " "],
    ["insight", "t", "--status", "x"],
  ].map((args) => sandbox.fable(["remember", ...args]));
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([1, 1, 2, 2]);
  expect(runs.map(({ stderr }) => stderr).join()).not.toMatch(/ghp_|ACME/);
  expect(sandbox.exists(".fable")).toBe(false);
});

test("40 writers at once lose nothing", async () => {
  const sandbox = new Sandbox();
  const writers = Array.from({ length: 40 }, (_, index) => sandbox.start([FABLE, "remember", "worklog", `n${index}`]));
  await Promise.all(writers.map(({ done }) => done));
  expect(new Set(sandbox.read(".fable/WORKLOG.md").match(/— n\d+$/gm)).size).toBe(40);
  expect(sandbox.git("status", "--short", "-uall")).toBe("?? .fable/WORKLOG.md");
});

const library = new Sandbox({
  shared: true,
  files: {
    ".fable/DECISIONS.md":
      "# Decisions\n\n## Pool size\npool pool pool pool\n\n## Queue\nThe connection pool is shared.\n",
    ".fable/LESSONS.md":
      "## Connection pool leaks\nClose it.\n\n## Café caches\n```\n## In a fence\n```\n\n## 缓存失效的原因\n",
    ".fable/INSIGHTS.md": "## [2026-01-01] Spooling is slow\n\n## [2026-02-01] Spooling is fast\n\n## C++ build\n",
    ".fable/raw/deep/2026-01-01_audit.md": `# Findings\n${"Nothing here.\n".repeat(200)}The zebra is slow.\n`,
  },
});

test.each([
  ["connection pool", ["Connection pool leaks", "Queue", "Pool size"]],
  ["CAFE caching", ["Café caches"]],
  ["fence", ["Café caches"]],
  ["缓存原因", ["缓存失效的原因"]],
  ["spooling", ["[2026-02-01] Spooling is fast", "[2026-01-01] Spooling is slow"]],
  ["what is the zebra", ["Findings"]],
  ["audit", ["Findings"]],
  ["c++", ["C++ build"]],
  ["(.*", []],
])("recall %s", (query, expected) => {
  expect(titles(library, query)).toEqual(expected);
});

test("recall shows the place and the matching lines, and honours --limit", () => {
  expect(library.fable(["recall", "zebra"]).stdout).toBe(
    "Findings  .fable/raw/deep/2026-01-01_audit.md:1\n  The zebra is slow.\n",
  );
  expect(library.fable(["recall", "pool", "--limit", "1", "--json"]).json()).toMatchObject({
    total: 3,
    results: [{ line: 3 }],
  });
  expect(library.fable(["recall", "absent"])).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a link out of the project is passed over with a warning, and not written through", () => {
  const sandbox = new Sandbox({ files: { ".fable/raw/own.md": "# Own\nword", "../private.md": "## Private word" } });
  for (const link of ["LESSONS.md", "raw/link.md"])
    symlinkSync(sandbox.path("../private.md"), sandbox.path(`.fable/${link}`));
  expect(titles(sandbox, "word")).toEqual(["Own"]);
  expect(sandbox.fable(["recall", "word"]).stderr).toContain("leads out of the project");
  expect(sandbox.fable(["remember", "lesson", "t"]).exitCode).toBe(1);
  expect(sandbox.read("../private.md")).toBe("## Private word");
});

test("a journal in a legacy code page takes an entry, and keeps its bytes", () => {
  const sandbox = new Sandbox({ files: { ".fable/LESSONS.md": Buffer.from("## Größe\r\n", "latin1") } });
  expect(sandbox.fable(["remember", "lesson", "Maße"]).exitCode).toBe(0);
  expect(readFileSync(sandbox.path(".fable/LESSONS.md"), "latin1")).toMatch(/^## Größe\r\n\r\n## [\d-]+ - Maße\r\n$/);
});

test.each([
  ["has a journal of its own", { ".fable/LESSONS.md": "## 2026-01-01 — Committed cache lesson\n" }, 2],
  ["has no .fable", { "a.txt": "" }, 1],
])("a worktree that %s sees the main checkout's uncommitted lessons", (_, files, count) => {
  const sandbox = new Sandbox({ files });
  sandbox.git("worktree", "add", "-q", "../side");
  sandbox.fable(["remember", "lesson", "The cache hides new code"]);
  const found = sandbox.fable(["recall", "cache"], { cwd: "../side" }).stdout;
  expect(found).toContain("../project/.fable/LESSONS.md");
  expect(found.match(/LESSONS\.md/g)).toHaveLength(count);
  const session = new Session(sandbox, { cwd: sandbox.path("../side") });
  expect(session.start().forModel).toContain("The cache hides new code");
});
