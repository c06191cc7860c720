import { expect, test } from "bun:test";
import { toCsv } from "./csv.js";

test.each([
  ["Ada", "Ada"],
  ["Lovelace, Ada", '"Lovelace, Ada"'],
  ['Ada "A" L', '"Ada ""A"" L"'],
  ["one\ntwo", '"one\ntwo"'],
  ["one\rtwo", '"one\rtwo"'],
  [0, "0"],
  [false, "false"],
  [null, ""],
  [undefined, ""],
])("writes %j", (value, field) => {
  expect(toCsv(["id", "value"], [{ id: 1, value }])).toBe(`id,value\n1,${field}\n`);
});

test("quotes the header too", () => {
  expect(toCsv(["city, state"], [])).toBe('"city, state"\n');
});
