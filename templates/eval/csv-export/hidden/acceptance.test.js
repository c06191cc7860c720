import assert from "node:assert/strict";
import { test } from "node:test";
import { toCsv } from "./csv.js";

const CASES = [
  ["Ada", "Ada"],
  ["Lovelace, Ada", '"Lovelace, Ada"'],
  ['Ada "A" L', '"Ada ""A"" L"'],
  ["one\ntwo", '"one\ntwo"'],
  ["one\rtwo", '"one\rtwo"'],
  [0, "0"],
  [false, "false"],
  [null, ""],
  [undefined, ""],
];

for (const [value, field] of CASES) {
  test(JSON.stringify([value]), () => {
    assert.equal(toCsv(["id", "value"], [{ id: 1, value }]), `id,value\n1,${field}\n`);
  });
}

test("quotes the header too", () => {
  assert.equal(toCsv(["city, state"], []), '"city, state"\n');
});
