import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "../../src/headless/judged/apply.ts";
import { repositoryReader } from "../../src/headless/tree-reader.ts";
import { Sandbox } from "../support/sandbox.ts";

/** Makes a patch of `theirs`, undoes it, makes the user's change `mine`, and applies the patch. */
function applyBeside(sandbox, theirs, mine = () => {}) {
  return sandbox.within(() => {
    const files = repositoryReader(sandbox.project, Infinity);
    const start = files.now();
    theirs();
    const end = files.now();
    const patchFile = join(sandbox.tmp, "winner.patch");
    sandbox.write(patchFile, files.patch(start, end));
    sandbox.git("clean", "-fdq");
    sandbox.git("checkout", "-q", ".");
    mine();
    const before = files.now();
    const conflicts = applyPatch(sandbox.project, patchFile, files.changes(start, end));
    return { conflicts, untouched: files.now() === before, same: files.now() === end };
  });
}

test.each([
  ["m", "m/new: a file is in the place of its folder"],
  ["m/new/mine", "m/new: a folder is in its place"],
  ["m/new", "already exists"],
])("the user's new %s stops the whole patch", async (path, conflict) => {
  const sandbox = new Sandbox({ files: { a: "1\n", z: "1\n" } });
  const theirs = () => ["a", "m/new", "z"].map((file) => sandbox.write(file, "2\n"));
  const result = await applyBeside(sandbox, theirs, () => sandbox.write(path, "mine\n"));
  expect(result).toMatchObject({ conflicts: [expect.stringContaining(conflict)], untouched: true });
});

test("a file can become a folder, and a folder a file", async () => {
  const sandbox = new Sandbox({ files: { file: "1\n", "folder/deep/a": "1\n" } });
  const result = await applyBeside(sandbox, () => {
    for (const path of ["file", "folder"]) rmSync(sandbox.path(path), { recursive: true });
    for (const path of ["file/a", "folder", "é x.txt"]) sandbox.write(path, "2\n");
  });
  expect(result).toMatchObject({ conflicts: [], same: true });
});

test("the user's edit elsewhere in the same file stays", async () => {
  const middle = "-\n".repeat(10);
  const sandbox = new Sandbox({ files: { a: `top\n${middle}end\n` } });
  await applyBeside(
    sandbox,
    () => sandbox.write("a", `top\n${middle}theirs\n`),
    () => sandbox.write("a", `mine\n${middle}end\n`),
  );
  expect(sandbox.read("a")).toBe(`mine\n${middle}theirs\n`);
});
