import assert from "node:assert/strict";
import { test } from "node:test";
import { toCsv } from "./csv.js";

test("writes a header and rows", () => {
  assert.equal(toCsv(["name", "orders"], [{ name: "Ada", orders: 2 }]), "name,orders\nAda,2\n");
});
