import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { AGENTS, SKILLS, WORKFLOWS } from "./catalog.ts";

const EVERYTHING = [...SKILLS, ...AGENTS, ...WORKFLOWS];

test("no two prompts share a name, and none can replace a built-in", () => {
  const names = EVERYTHING.map(({ name }) => name);
  expect(new Set(names).size).toBe(names.length);
  expect(names.filter((name) => !/^fable(-|$)/.test(name))).toEqual([]);
});

test("the manual has a row for each", () => {
  const manual = readFileSync(join(CHECKOUT, "docs", "prompts.md"), "utf8");
  expect(EVERYTHING.filter(({ name }) => !manual.includes(`\n| \`${name}\` `))).toEqual([]);
});

describe.each(SKILLS)("skill $name", ({ name, fields, body }) => {
  test("is named after its folder", () => {
    expect(fields.name).toBe(name);
  });

  test("holds nothing that the client would run or substitute", () => {
    expect(body).not.toMatch(/!`|```!|\$\d/);
  });
});

describe.each(AGENTS)("agent $name", ({ name, fields }) => {
  test("is named after its file", () => {
    expect(fields.name).toBe(name);
  });

  test("runs on the session's model unless its work is mechanical", () => {
    expect(fields.model).toBe({ "fable-explorer": "haiku", "fable-builder": "sonnet" }[name] ?? "inherit");
  });

  test("cannot delegate, and can edit only if it is the builder", () => {
    const beyondReading = fields.tools.split(", ").filter((tool) => /Edit|Write|Agent|Task|Workflow|\*/.test(tool));
    expect(beyondReading).toEqual(name === "fable-builder" ? ["Edit", "Write"] : []);
  });
});
