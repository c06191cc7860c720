import { expect, test } from "bun:test";
import { allowPermissions } from "../../../src/clients/settings-file.ts";
import { removeValue } from "../../../src/system/json-splice.ts";
import { Sandbox } from "../../support/sandbox.ts";

test.each([
  [undefined, ["a", "b"], '{\n  "permissions": {\n    "allow": ["a", "b"]\n  }\n}\n'],
  ['\uFEFF{"permissions":{"allow":["a"]}}', ["b"], '\uFEFF{"permissions":{"allow":["a","b"]}}'],
  ['{ "permissions": { "allow": ["b", "a"] } }', [], '{ "permissions": { "allow": ["b", "a"] } }'],
])("allowPermissions on %j adds %j", (before, added, after) => {
  const sandbox = new Sandbox({ git: false, files: before ? { "settings.json": before } : {} });
  expect(allowPermissions(sandbox.path("settings.json"), ["a", "b", "b"])).toEqual(added);
  expect(sandbox.read("settings.json")).toBe(after);
});

test("allowPermissions refuses a value of the wrong type", () => {
  const sandbox = new Sandbox({ git: false, files: { "settings.json": '{"permissions":{"allow":"a"}}' } });
  expect(() => allowPermissions(sandbox.path("settings.json"), ["b"])).toThrow("line 1, column 25");
});

test.each([
  ["[1,2]", 1, "[1]"],
  ["[1, 2, 3]", 0, "[2, 3]"],
  ["[1, 2, 3]", 1, "[1, 3]"],
  ["[\n  1,\n  // two\n  2\n]", 0, "[\n  // two\n  2\n]"],
  ["[1, // one\n2]", 1, "[1 // one\n]"],
])("removing from %j item %i gives %j", (text, index, expected) => {
  expect(removeValue(text, [index])).toBe(expected);
});
