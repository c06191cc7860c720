import { describe, expect, test } from "bun:test";
import { WORKFLOWS } from "./catalog.ts";
import { runInProcess } from "./workflow-stage.ts";

const MAIN_FIELDS = {
  "fable-bug-hunt": "scope",
  "fable-class": "task",
  "fable-deep-plan": "task",
  "fable-review": "target",
  "fable-sweep": "task",
  "fable-verify-claim": "claim",
};

describe.each(WORKFLOWS.map(({ name }) => [name, MAIN_FIELDS[name]]))("%s", (name, field) => {
  const text = 'Fix `${x}` in "héllo" 严谨';

  test.each([
    ["text", text, text],
    ["an object", { [field]: text }, text],
    ["an object with a task", { task: text }, text],
    ["JSON from a slash command", ` ${JSON.stringify({ [field]: text })}`, text],
    ["text that only starts like JSON", "{a, b} is unordered", "{a, b} is unordered"],
    ["text that is a number", "1234", "1234"],
  ])("takes %s and passes it to every agent", async (_, args, expected) => {
    const { calls } = await runInProcess(name, args);
    expect(calls.length).toBeGreaterThan(0);
    for (const { prompt } of calls) expect(prompt).toContain(`<${field}>\n${expected}\n</${field}>`);
  });

  test.each([[["a"]], [7], [{ [field]: 7 }]])("refuses %j and names the field", async (args) => {
    await expect(runInProcess(name, args)).rejects.toThrow(`"${field}"`);
  });

  test("says how many agents it may start, and keeps to that", async () => {
    const { calls, logs } = await runInProcess(name, text);
    expect(calls.length).toBeLessThanOrEqual(Number(logs[0].match(/(\d+) agents/)[1]));
  });

  test("pins no model, so it stays under the ceiling", async () => {
    const { calls } = await runInProcess(name, text);
    expect(calls.filter(({ model }) => model)).toEqual([]);
  });
});

describe.each([[undefined], [null], [" \n"], [{}]])("with %j as input", (args) => {
  test.each(["fable-class", "fable-deep-plan", "fable-sweep", "fable-verify-claim"])("%s stops", async (name) => {
    await expect(runInProcess(name, args)).rejects.toThrow(`"${MAIN_FIELDS[name]}" is missing`);
  });

  test.each([
    ["fable-review", "uncommitted"],
    ["fable-bug-hunt", "the whole project"],
  ])("%s has a default", async (name, expected) => {
    expect((await runInProcess(name, args)).calls[0].prompt).toContain(expected);
  });
});

test.each([0, -1, 1.5, "many", "", true, [2]].map((value) => [value]))("a count of %j is refused", async (votes) => {
  await expect(runInProcess("fable-class", { task: "x", votes })).rejects.toThrow('"votes" must be a whole number');
});

test("a misspelt field is reported, and refused where it may be the subject", async () => {
  await expect(runInProcess("fable-review", { traget: "HEAD~3" })).rejects.toThrow('Unknown field "traget"');
  const { logs } = await runInProcess("fable-class", { task: "x", vote: 1 });
  expect(logs[0]).toBe('Unknown field "vote". The fields are: task, finders, votes.');
});

test("areas must be a list of text", async () => {
  await expect(runInProcess("fable-sweep", { task: "x", areas: "src" })).rejects.toThrow('"areas" must be a list');
});

test.each(WORKFLOWS)("$name is one script that starts with its meta and declares no function twice", ({ source }) => {
  expect(source.match(/^(import|export) .*/gm)).toEqual(["export const meta = {"]);
  expect(source).toStartWith("export const meta");
  const functions = source.match(/(?<=^(async )?function )\w+/gm);
  expect(functions).toEqual([...new Set(functions)]);
});
