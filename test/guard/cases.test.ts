import { describe, expect, test } from "bun:test";
import { basename } from "node:path";
import { CASE_FILES, readCases } from "../../scripts/guard-cases.ts";
import { objectionsTo, rememberGitsAnswers, repository } from "./fixture.ts";

const trees = { clean: repository("clean", true), dirty: repository("dirty", true) };
rememberGitsAnswers();

for (const file of CASE_FILES) {
  const kinds = Map.groupBy(await readCases(file), ({ kind }) => kind);
  describe(basename(file), () => {
    test.each([...kinds])("%s", async (_kind, cases) => {
      const wrong = [];
      for (const { command, tool, tree, expect: label } of cases) {
        const objections = await objectionsTo(command, trees[tree], tool);
        if (objections.length > 0 !== (label === "block")) wrong.push({ command, tree, label, objections });
      }
      expect(wrong).toEqual([]);
    });
  });
}
