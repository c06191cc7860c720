import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "./split.js";

test("splits evenly", () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test("loses no cent", () => {
  assert.equal(
    split(100, 3).reduce((sum, share) => sum + share),
    100,
  );
});
