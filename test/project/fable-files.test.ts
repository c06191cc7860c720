import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { editFableFile } from "../../src/project/fable-edits.ts";
import { readFableFile } from "../../src/project/fable-files.ts";
import { findProject } from "../../src/project/project.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

function clone(links) {
  const files = { ".env": "KEY=s3cret\n", "docs/notes/LEDGER.md": "notes\n" };
  const sandbox = new Sandbox({ files });
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(sandbox.path(link)), { recursive: true });
    symlinkSync(target, sandbox.path(link));
  }
  return sandbox;
}

test.each([
  [{ ".fable/LEDGER.md": "../.env" }],
  [{ ".fable/LEDGER.md": "../.git/config" }],
  [{ ".fable/LEDGER.md": "other", ".fable/other": "../.env" }],
  [{ ".fable": ".", "LEDGER.md": ".env" }],
])("%j is neither read nor written", (links) => {
  const sandbox = clone(links);
  const project = findProject(sandbox.project);
  expect(() => readFableFile(project, "LEDGER.md")).toThrow("is a link that leads out");
  expect(() => editFableFile(project, "LEDGER.md", () => "mine")).toThrow("is a link that leads out");
  expect(sandbox.read(".env")).toBe("KEY=s3cret\n");
});

test("a linked lock is refused", () => {
  const project = findProject(clone({ ".fable/.LEDGER.md.lock": "../docs/notes" }).project);
  expect(() => editFableFile(project, "LEDGER.md", () => "mine")).toThrow("is a link that leads out");
});

test(".fable may be a link to a folder of the project, and a file a link to its neighbour", () => {
  expect(readFableFile(findProject(clone({ ".fable": "docs/notes" }).project), "LEDGER.md").text).toBe("notes\n");
  const sandbox = clone({ ".fable/LEDGER.md": "round-2.md" });
  sandbox.write(".fable/round-2.md", "two\n");
  expect(readFableFile(findProject(sandbox.project), "LEDGER.md").text).toBe("two\n");
});

test("no file that a session starts with gives the model the project's secrets", () => {
  const names = ["HANDOFF.md", "CHECKPOINT.md", "INDEX.md", "LESSONS.md", "LEDGER.md", "config.jsonc", "raw/a.md"];
  const sandbox = clone(
    Object.fromEntries(names.map((name) => [`.fable/${name}`, `${name.includes("/") ? "../" : ""}../.env`])),
  );
  const { stdout, forUser } = new Session(sandbox).start();
  expect(forUser).toContain("HANDOFF.md is a link that leads out of .fable/");
  expect(stdout + sandbox.fable(["recall", "KEY"]).stdout).not.toContain("s3cret");
});
