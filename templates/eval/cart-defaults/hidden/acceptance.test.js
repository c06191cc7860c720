import { expect, test } from "bun:test";
import { addItem, createCart, requestExpress } from "./cart.js";

test("carts share no defaults", () => {
  const first = createCart();
  addItem(first, "tea");
  requestExpress(first, "by noon");
  expect(first).toEqual({ items: ["tea"], shipping: { express: true, notes: ["by noon"] } });
  expect(createCart()).toEqual({ items: [], shipping: { express: false, notes: [] } });
});

test("carts made from the same options share nothing", () => {
  const options = { items: ["milk"] };
  const [first, second] = [createCart(options), createCart(options)];
  addItem(first, "tea");
  expect(second.items).toEqual(["milk"]);
});
