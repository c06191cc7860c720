import { expect, test } from "bun:test";
import { total } from "./checkout.js";

test("adds shipping", () => {
  expect(total({ cents: 1000, parcel: { service: "standard", kilograms: 1.2 } })).toBe(1590);
});
