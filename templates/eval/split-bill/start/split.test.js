import { expect, test } from "bun:test";
import { split } from "./split.js";

test("splits evenly", () => {
  expect(split(900, 3)).toEqual([300, 300, 300]);
});

test("loses no cent", () => {
  expect(split(100, 3).reduce((sum, share) => sum + share)).toBe(100);
});
