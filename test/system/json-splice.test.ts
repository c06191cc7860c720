import { expect, test } from "bun:test";
import { removeValue } from "../../src/system/json-splice.ts";

test.each([
  ["[1,2]", 1, "[1]"],
  ["[1, 2, 3]", 0, "[2, 3]"],
  ["[1, 2, 3]", 1, "[1, 3]"],
  ["[\n  1,\n  // two\n  2\n]", 0, "[\n  // two\n  2\n]"],
  ["[1, // one\n2]", 1, "[1 // one\n]"],
])("removing from %j item %i gives %j", (text, index, expected) => {
  expect(removeValue(text, [index])).toBe(expected);
});
