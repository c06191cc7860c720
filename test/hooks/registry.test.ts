import { expect, test } from "bun:test";
import { RULES } from "../../src/hooks/registry.ts";

test("rule ids are unique and spelled alike", () => {
  const ids = RULES.flatMap((rule) => [rule, ...(rule.parts ?? [])]).map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
  expect(ids.filter((id) => !/^[a-z]+(-[a-z]+)*$/.test(id))).toEqual([]);
});

test("every rule handles exactly the events that it is registered for", async () => {
  expect(RULES.filter(({ load, note }) => !load && !note)).toEqual([]);
  for (const rule of RULES.filter(({ load }) => load)) {
    expect([rule.id, Object.keys((await rule.load()).default).sort()]).toEqual([rule.id, Object.keys(rule.on).sort()]);
  }
});
