import assert from "node:assert/strict";
import { test } from "node:test";
import { addItem, createCart } from "./cart.js";

test("a new cart is empty", () => {
  addItem(createCart(), "tea");
  assert.deepEqual(createCart().items, []);
});
