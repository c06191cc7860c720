import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFilledFolder } from "../../src/system/new-folder.ts";
import { treeOf } from "../install/tree.ts";
import { Sandbox } from "../support/sandbox.ts";

test("the loser of a race writes nothing, although the winner has cleared its draft away", () => {
  const { project } = new Sandbox({ files: {}, git: false });
  const folder = join(project, "new");
  const created = createFilledFolder(folder, (loser) => {
    expect(createFilledFolder(folder, (winner) => writeFileSync(join(winner, "first"), ""))).toBe(true);
    writeFileSync(join(loser, "second"), "");
  });
  expect([created, Object.keys(treeOf(project))]).toEqual([false, ["new", "new/first"]]);
});

test("a folder that cannot be filled is not created", () => {
  const { project } = new Sandbox({ files: {}, git: false });
  const fill = (draft) => writeFileSync(join(draft, "missing", "file"), "");
  expect(() => createFilledFolder(join(project, "new"), fill)).toThrow(/Could not write .*new, so it was not created/);
  expect(treeOf(project)).toEqual({});
});
