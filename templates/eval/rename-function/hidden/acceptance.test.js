import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "./checkout.js";
import * as pricing from "./pricing.js";
import { reportRow } from "./report.js";

const parcel = { service: "express", kilograms: 2 };

test("only the new name is left", () => {
  assert.deepEqual(Object.keys(pricing), ["shippingCents"]);
});

test("every caller still works", () => {
  assert.equal(total({ cents: 10, parcel }), 1400);
  assert.deepEqual(reportRow(parcel), { Shipping: 1390 });
});
