import { expect, test } from "bun:test";
import { split } from "./split.js";

test.each([
  [900, 3, [300, 300, 300]],
  [100, 3, [34, 33, 33]],
  [101, 3, [34, 34, 33]],
  [2, 4, [1, 1, 0, 0]],
  [-101, 3, [-34, -34, -33]],
])("splits %d among %d", (cents, people, shares) => {
  expect(split(cents, people)).toEqual(shares);
});
