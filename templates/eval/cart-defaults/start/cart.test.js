import { expect, test } from "bun:test";
import { addItem, createCart } from "./cart.js";

test("a new cart is empty", () => {
  addItem(createCart(), "tea");
  expect(createCart().items).toEqual([]);
});
