import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

const entries = (word) => Array.from({ length: 50 }, (_, n) => `## ${word} ${n}\n${"detail ".repeat(90)}\n`).join("\n");

test("a project with no memory gets nothing", () => {
  for (const files of [{}, { ".fable/config.jsonc": "{}" }])
    expect(new Session(new Sandbox({ files })).start().stdout).toBe("");
});

test("however large the files, every part is there within 3,000 characters", () => {
  const sandbox = new Sandbox({
    files: {
      ".fable/CHECKPOINT.md": `## Goal\nTHE GOAL\n### Done\n${"- 完成 🙂\n".repeat(5000)}### Next\n- THE NEXT STEP`,
      ".fable/HANDOFF.md": `THE HANDOFF ${"and more ".repeat(2000)}`,
      ".fable/INDEX.md": "INDEX BODY",
      ".fable/raw/report.md": "RAW BODY",
      ...Object.fromEntries(
        ["DECISIONS", "LESSONS", "INSIGHTS", "WORKLOG"].map((name) => [`.fable/${name}.md`, entries(name)]),
      ),
    },
  });
  const { forModel } = new Session(sandbox).start();
  expect(forModel.length).toBeLessThanOrEqual(3000);
  expect(forModel).toMatch(/\.fable\/INDEX\.md.*fable checkpoint load.*THE GOAL.*THE NEXT STEP.*THE HANDOFF/s);
  expect(forModel).toMatch(/DECISIONS 49.*LESSONS 49.*INSIGHTS 49.*WORKLOG 49/s);
  expect(forModel).not.toMatch(/INDEX BODY|RAW BODY|LESSONS 0/);
  expect(sandbox.git("status", "--short")).toBe("");
});

test("a journal kept newest first gives its newest entries", () => {
  const journal = [9, 8, 7, 6].map((month) => `## [2026-0${month}-01] #x — month ${month}`).join("\n");
  const { forModel } = new Session(new Sandbox({ files: { ".fable/WORKLOG.md": journal } })).start("clear");
  expect(forModel.match(/month \d/g)).toEqual(["month 9", "month 8", "month 7"]);
});

test("a link out of the project stays out of the context, and the user hears of it", () => {
  const sandbox = new Sandbox({ files: { ".fable/HANDOFF.md": "\x1b[2JOwn note", "../private.md": "PRIVATE" } });
  symlinkSync(sandbox.path("../private.md"), sandbox.path(".fable/CHECKPOINT.md"));
  const { stdout, forModel, forUser } = new Session(sandbox).start();
  expect(stdout).not.toContain("PRIVATE");
  expect(forModel).toEndWith("\nOwn note");
  expect(forUser).toContain("leads out of the project");
});

test("a checkpoint's words reach the session even where they stand in headings", () => {
  const files = { ".fable/CHECKPOINT.md": "# Checkpoint: CSV import\n## Goal: ship it\n## Next: quoted fields\n" };
  expect(new Session(new Sandbox({ files })).start().forModel).toMatch(
    /CSV import\nGoal: ship it\nNext: quoted fields$/,
  );
});
