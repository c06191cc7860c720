import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./checkout.js";

test("adds shipping", () => {
  assert.equal(total({ cents: 1000, parcel: { service: "standard", kilograms: 1.2 } }), 1590);
});
