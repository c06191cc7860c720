import assert from "node:assert/strict";
import { test } from "node:test";
import { addItem, createCart, requestExpress } from "./cart.js";

test("carts share no defaults", () => {
  const first = createCart();
  addItem(first, "tea");
  requestExpress(first, "by noon");
  assert.deepEqual(first, { items: ["tea"], shipping: { express: true, notes: ["by noon"] } });
  assert.deepEqual(createCart(), { items: [], shipping: { express: false, notes: [] } });
});

test("carts made from the same options share nothing", () => {
  const options = { items: ["milk"] };
  const [first, second] = [createCart(options), createCart(options)];
  addItem(first, "tea");
  assert.deepEqual(second.items, ["milk"]);
});
