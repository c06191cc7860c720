import assert from "node:assert/strict";
import { test } from "node:test";
import { retry } from "./retry.js";

async function fail(options, fields = {}) {
  const errors = [];
  const sleeps = [];
  const work = async () => {
    errors.push(Object.assign(new Error("busy"), fields));
    throw errors.at(-1);
  };
  const thrown = await retry(work, { ...options, sleep: async (ms) => sleeps.push(ms) }).catch((error) => error);
  return { calls: errors.length, sleeps, isLast: thrown === errors.at(-1), isRange: thrown instanceof RangeError };
}

const CASES = [
  [{}, {}, { calls: 3, sleeps: [100, 200], isLast: true }],
  [{ attempts: 4, delayMs: 5 }, {}, { calls: 4, sleeps: [5, 10, 20], isLast: true }],
  [{ delayMs: 0 }, {}, { calls: 3, sleeps: [0, 0] }],
  [{ attempts: 1 }, {}, { calls: 1, sleeps: [] }],
  [{}, { retryable: false }, { calls: 1, sleeps: [], isLast: true }],
  [{ attempts: 0 }, {}, { calls: 0, isRange: true }],
];

for (const [options, fields, expected] of CASES) {
  test(JSON.stringify([options, fields]), async () => {
    const outcome = await fail(options, fields);
    for (const [key, value] of Object.entries(expected)) assert.deepEqual(outcome[key], value);
  });
}

test("works without options", async () => {
  let calls = 0;
  assert.equal(await retry(() => (++calls < 3 ? Promise.reject(new Error("busy")) : "ok")), "ok");
});
