import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "./split.js";

const CASES = [
  [900, 3, [300, 300, 300]],
  [100, 3, [34, 33, 33]],
  [101, 3, [34, 34, 33]],
  [2, 4, [1, 1, 0, 0]],
  [-101, 3, [-34, -34, -33]],
];

for (const [cents, people, shares] of CASES) {
  test(JSON.stringify([cents, people]), () => {
    assert.deepEqual(split(cents, people), shares);
  });
}
